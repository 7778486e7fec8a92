/* Tools spell one thing in several ways: SimGrid's PMPI_Recv is Score-P's MPI_Recv, and Fortran's
 * mpi_recv_; its computing is EZTrace's Working and Paraver's Running. Two runs are lined up by the
 * name that these have in common. */
#pragma once

char *mg_kind_dup_common_name(const char *name);
