package org.jmca.cli.run;

import java.util.List;
import org.jmca.cli.command.CommandFailure;

/** The options of mpirun that would change what a job does, and that {@code jmca run} lacks. */
final class RefusedOptions {
  /** Names, and then what to use. */
  private static final String TABLE =
      """
      dvm hnp terminate report-uri keepalive singleton system-server: there is no standing daemon. Start each job with jmca run
      ompi-server: give the other job the name of a port, or publish it; see dynamic-processes.md
      s preload-binary preload-files: put the files on every host at the same path. A .java program is copied for you
      set-cwd-to-session-dir: give --wdir, or let a script go to $JMCA_JOB_FOLDER
      xml-file: give --xml, and redirect the output
      xterm: give --output-filename, or make xterm -e the program of those ranks
      debug debugger tv stop-on-exec stop-in-init stop-in-app: attach a Java debugger with -J-agentlib:jdwp=...
      continuous enable-recovery max-restarts: give --with-ft ulfm, and let the survivors spawn what they lack
      do-not-launch: give --display-map with the program true
      index-argv-by-rank: let the program or a script read OMPI_COMM_WORLD_RANK
      report-child-jobs-separately: a spawned job's failure is its spawner's. Start it yourself, and join it with accept
      report-events: give --report FILE.html, or ask jmca ctl status
      runtime-options rtos: give --timeout, --get-stack-traces or --display-map
      add-host add-hostfile: give all hosts with --host or --hostfile
      unset-env: start the program through env -u NAME
      append-env prepend-env append-envar prepend-envar: give the whole value, as in -x PATH="$PATH:more"
      pset: split COMM_WORLD by the attribute APPNUM
      tmpdir: set JMCA_TMPDIR
      initial-errhandler: call setErrhandler after Init
      memory-alloc-kinds: buffers are in the host's memory, so leave it out
      """;

  private RefusedOptions() {}

  /** Throws if the word is such an option. */
  static void check(String word) {
    String typed = word.split("=", 2)[0];
    for (String row : TABLE.lines().toList()) {
      String[] cells = row.split(": ", 2);
      if (List.of(cells[0].split(" ", -1)).contains(typed.replaceFirst("^--?", ""))) {
        throw new CommandFailure("jmca run has no " + typed + ": " + cells[1]);
      }
    }
  }
}
