<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-margay-workspace">
    <comment>Margay workspace</comment>
    <comment xml:lang="fr">espace de travail Margay</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.margay"/>
  </mime-type>
  <mime-type type="application/x-paje-trace">
    <comment>Pajé trace</comment>
    <comment xml:lang="fr">trace Pajé</comment>
    <glob pattern="*.paje"/>
    <magic priority="60">
      <match type="string" offset="0:1024" value="%EventDef Paje"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-paraver-trace">
    <comment>Paraver trace</comment>
    <comment xml:lang="fr">trace Paraver</comment>
    <glob pattern="*.prv"/>
    <magic priority="60">
      <match type="string" offset="0" value="#Paraver ("/>
    </magic>
  </mime-type>
  <mime-type type="application/x-paraver-trace+gzip">
    <comment>Paraver trace, compressed with gzip</comment>
    <comment xml:lang="fr">trace Paraver, compressée par gzip</comment>
    <sub-class-of type="application/gzip"/>
    <glob pattern="*.prv.gz" weight="60"/>
  </mime-type>
  <mime-type type="application/x-otf2">
    <comment>OTF2 trace</comment>
    <comment xml:lang="fr">trace OTF2</comment>
    <glob pattern="*.otf2"/>
  </mime-type>
  <mime-type type="application/x-ctf-metadata">
    <comment>CTF trace</comment>
    <comment xml:lang="fr">trace CTF</comment>
    <magic priority="60">
      <match type="string" offset="0" value="/* CTF 1."/>
      <match type="little32" offset="0" value="0x75D11D57"/>
      <match type="big32" offset="0" value="0x75D11D57"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-trace-event+json">
    <comment>Trace Event JSON</comment>
    <comment xml:lang="fr">trace au format Trace Event JSON</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.trace.json" weight="60"/>
  </mime-type>
  <mime-type type="application/x-perf-data">
    <comment>perf recording</comment>
    <comment xml:lang="fr">enregistrement perf</comment>
    <glob pattern="perf.data"/>
    <magic>
      <match type="string" offset="0" value="PERFILE2"/>
    </magic>
  </mime-type>
  <mime-type type="text/x-strace">
    <comment>strace log</comment>
    <comment xml:lang="fr">journal strace</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.strace"/>
  </mime-type>
  <mime-type type="text/x-folded-stacks">
    <comment>folded stacks</comment>
    <comment xml:lang="fr">piles repliées</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.folded"/>
  </mime-type>
  <mime-type type="application/x-paje-trace+gzip">
    <comment>Pajé trace, compressed with gzip</comment>
    <comment xml:lang="fr">trace Pajé, compressée par gzip</comment>
    <sub-class-of type="application/gzip"/>
    <glob pattern="*.paje.gz" weight="60"/>
  </mime-type>
  <mime-type type="application/x-paje-trace+xz">
    <comment>Pajé trace, compressed with xz</comment>
    <comment xml:lang="fr">trace Pajé, compressée par xz</comment>
    <sub-class-of type="application/x-xz"/>
    <glob pattern="*.paje.xz" weight="60"/>
  </mime-type>
  <mime-type type="application/x-paje-trace+zstd">
    <comment>Pajé trace, compressed with zstd</comment>
    <comment xml:lang="fr">trace Pajé, compressée par zstd</comment>
    <sub-class-of type="application/zstd"/>
    <glob pattern="*.paje.zst" weight="60"/>
  </mime-type>
  <mime-type type="application/x-trace-event+gzip">
    <comment>Trace Event JSON, compressed with gzip</comment>
    <comment xml:lang="fr">trace Trace Event JSON, compressée par gzip</comment>
    <sub-class-of type="application/gzip"/>
    <glob pattern="*.trace.json.gz" weight="60"/>
  </mime-type>
  <mime-type type="application/x-perfetto-trace">
    <comment>Perfetto trace</comment>
    <comment xml:lang="fr">trace Perfetto</comment>
    <glob pattern="*.pftrace"/>
    <glob pattern="*.perfetto-trace"/>
  </mime-type>
  <mime-type type="application/x-pprof">
    <comment>pprof profile</comment>
    <comment xml:lang="fr">profil pprof</comment>
    <glob pattern="*.pprof"/>
    <glob pattern="*.pb.gz" weight="60"/>
  </mime-type>
  <mime-type type="application/x-v8-profile+json">
    <comment>V8 profile</comment>
    <comment xml:lang="fr">profil V8</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.cpuprofile"/>
    <glob pattern="*.heapprofile"/>
  </mime-type>
  <mime-type type="application/x-speedscope+json">
    <comment>speedscope profile</comment>
    <comment xml:lang="fr">profil speedscope</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.speedscope.json" weight="60"/>
  </mime-type>
  <mime-type type="application/x-firefox-profile+json">
    <comment>Firefox Profiler profile</comment>
    <comment xml:lang="fr">profil du Firefox Profiler</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.profile.json" weight="60"/>
  </mime-type>
  <mime-type type="text/x-ninja-log">
    <comment>Ninja log</comment>
    <comment xml:lang="fr">journal Ninja</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern=".ninja_log"/>
    <magic priority="60">
      <match type="string" offset="0" value="# ninja log v"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-otlp+json">
    <comment>OpenTelemetry spans</comment>
    <comment xml:lang="fr">spans OpenTelemetry</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.otlp.json"/>
    <glob pattern="*.otlp.jsonl"/>
    <magic priority="60">
      <match type="string" offset="1:16" value="&quot;resourceSpans&quot;"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-jaeger+json">
    <comment>Jaeger spans</comment>
    <comment xml:lang="fr">spans Jaeger</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.jaeger.json"/>
  </mime-type>
  <mime-type type="application/x-zipkin+json">
    <comment>Zipkin spans</comment>
    <comment xml:lang="fr">spans Zipkin</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.zipkin.json"/>
  </mime-type>
</mime-info>
