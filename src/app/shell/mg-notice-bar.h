/* A banner for what was refused, or needs the user's word. */
#pragma once

#include "app/widgets/mg-pane.h"

#define MG_TYPE_NOTICE_BAR (mg_notice_bar_get_type())
G_DECLARE_FINAL_TYPE(MgNoticeBar, mg_notice_bar, MG, NOTICE_BAR, MgPane)
