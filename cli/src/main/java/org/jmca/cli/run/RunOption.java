package org.jmca.cli.run;

import org.jmca.cli.command.Options;

/** The options of {@code jmca run}. */
enum RunOption implements Options.Option {
  RANKS("-n -np -c N", "Start N ranks. The default is one for each slot, or core."),
  PER_HOST("-N -npernode -ppn N", "Start N ranks on each host."),
  ONE_PER_HOST("--pernode", ""),
  PER_PACKAGE("--npersocket N", ""),
  PER_UNIT("--ppr N:UNIT", ""),
  CLASS_PATH("-cp -classpath --class-path PATH", "The program's class path."),
  JAR("-jar", ""),
  /** For spawn: the program has this many words, among which a colon is an argument. */
  PROGRAM_WORDS("--program-words N", ""),
  API("--api NAME", "mpj for a program that is written for MPJ Express; ompi is the default."),
  THREADS("--threads", "Run the ranks as threads of one JVM."),
  CHECK("--check", "Report wrong use of MPI, such as ranks that disagree, with source lines."),
  CHECK_SYNCHRONOUS("--check-synchronous", "The same, and make every standard send synchronous."),
  FAULT_TOLERANCE("--with-ft MODE", "With ulfm, the job goes on when a rank dies."),
  REPORT("--report FILE.html", "Write a page on the job's traffic, time and components."),
  EXPORT("-x NAME[=VALUE]", "Set an environment variable for the ranks."),
  SET_VARIABLE("--set-env NAME=VALUE", ""),
  WORKING_FOLDER("--wdir --wd FOLDER", "The ranks' working folder."),
  MCA("--mca NAME VALUE", "Set a parameter. jmca info --all lists them."),
  OLD_TUNE("--am FILES", ""),
  GLOBAL_MCA("--gmca --omca NAME VALUE", ""),
  TUNE("--tune FILES", "Read parameters and -x options from files, joined by commas."),
  JOB_NAME("--job-name NAME", "The name by which tools find the job."),
  APP_FILE("--app FILE", "Read the programs from a file, one on each line."),
  HOSTS("-H --host --hosts HOST[:SLOTS],...", "The hosts and their slots."),
  HOST_FILE("--hostfile --machinefile --default-hostfile -f FILE", "The same, from a file."),
  PREFIX("--prefix FOLDER", "Where jmca is on the other hosts, if not where it is here."),
  SEARCH_PATH("--path FOLDERS", ""),
  MAP_BY("--map-by POLICY", "slot, node, seq or ppr:N:UNIT; pe=N gives each rank N cores."),
  RANK_BY("--rank-by POLICY", ""),
  BY_NODE("--bynode", ""),
  NO_LOCAL("--nolocal", ""),
  OVERSUBSCRIBE("--oversubscribe", ""),
  RANK_FILE("--rankfile -rf FILE", "Place and bind each rank: rank 0=HOST slot=0-1."),
  CPU_LIST("--cpu-set --cpu-list LIST", "Keep the ranks to these cores of each host, as in 0-3,8."),
  CPUS_PER_RANK("--cpus-per-proc --cpus-per-rank N", ""),
  BIND_TO_CORE("--bind-to-core", ""),
  BIND_TO_PACKAGE("--bind-to-socket", ""),
  BY_PACKAGE("--bysocket", ""),
  DISPLAY("--display LIST", ""),
  REPORT_PID("--report-pid FILE", ""),
  BIND_TO("--bind-to UNIT", "none (the default), hwthread, core, numa or package."),
  HARDWARE_THREADS("--use-hwthread-cpus", "Count each hardware thread as a core."),
  SHOW_MAP_OTHERWISE("--display-devel-map --display-diffable-map --output-proctable", ""),
  SHOW_MAP("--report-bindings --display-map", "Print what each rank runs, and where."),
  STDIN("--stdin RANK", "Who reads standard input: a rank (0 by default), all or none."),
  TAG_OUTPUT("--tag-output", "Start each line with its rank."),
  TIMESTAMP_OUTPUT("--timestamp-output", "Start each line with the time."),
  MERGE_OUTPUT("--merge-stderr-to-stdout", "Send the ranks' standard error to standard output."),
  XML_OUTPUT("--xml", ""),
  OUTPUT_FOLDER("--output-filename FOLDER", "Also write FOLDER/1/rank.N/stdout and stderr."),
  OUTPUT_DIRECTORY("--output-directory FOLDER", ""),
  OUTPUT(
      "--output LIST",
      "Any of tag, tag-detailed, timestamp, xml, merge-stderr-to-stdout, dir=FOLDER, file=PREFIX,"
          + " nocopy, raw."),
  TIMEOUT("--timeout SECONDS", "End the job after this time, with status 110."),
  STACK_TRACES("--get-stack-traces", "At the time limit, print each rank's Java stack."),
  VERSION("-V --version", "Print the version."),
  HELP("-h --help", "Print this text."),
  HARMLESS(
      "--nooversubscribe --allow-run-as-root -q --quiet -v --verbose --byslot --bycore"
          + " --bind-to-none --enable-prefix-by-default --noprefix --report-state-on-timeout"
          + " --display-allocation --display-devel-allocation --display-topo --novm --use-regexp"
          + " --disable-recovery --do-not-resolve --leave-session-attached --show-progress"
          + " -d --debug-devel --debug-daemons --debug-daemons-file --no-ready-msg"
          + " --hetero-nodes --no-app-prefix --enable-prte-prefix-by-default --set-sid",
      ""),
  HARMLESS_WITH_VALUE(
      "--personality --max-vm-size --launch-agent --cartofile -cf --forward-signals"
          + " --spawn-timeout --num-connect-retries --wait-to-connect --gpu-support"
          + " --pmix-prefix --app-pmix-prefix --stream-buffering VALUE",
      ""),
  FOREIGN_MCA("--prtemca --gprtemca --pmixmca --gpmixmca NAME VALUE", "");

  private final String syntax;
  private final String help;

  RunOption(String syntax, String help) {
    this.syntax = syntax;
    this.help = help;
  }

  @Override
  public String syntax() {
    return syntax;
  }

  @Override
  public String help() {
    return help;
  }
}
