package org.jmca.plm.local;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A shell that outlives a killed launcher by a moment, to end the ranks and remove the job's
 * folder. A rank's own link covers only the time from Init to Finalize, and only programs that use
 * MPI. The shell also sends the signals that Java cannot.
 */
final class Reaper {
  private static final Path SHELL = Path.of("/bin/sh");

  /** The end of its input, with no "done" before it, means that the launcher has died. */
  private static final String SCRIPT =
      """
      trap '' HUP INT QUIT TERM TSTP USR1 USR2
      ranks=' '
      while read -r order word; do
        case $order in
          add) ranks="$ranks$word " ;;
          drop) ranks="${ranks%% $word *} ${ranks#* $word }" ;;
          signal) kill -s "$word" $ranks ;;
          suspend) kill -s STOP $ranks $PPID ;;
          done) exit ;;
        esac
      done
      end() {
        for pid; do
          kill -s STOP "$pid" && end $(pgrep -P "$pid")
        done
        [ $# = 0 ] || kill -s KILL "$@"
      }
      end $ranks
      rm -rf -- "$1" || { sleep 1; rm -rf -- "$1"; }
      # A rank may have been killed while it was taking the folder away.
      rm -rf -- "${1%/*}"/process.discarded.*
      """;

  private final @Nullable Process shell;

  Reaper(Path jobFolder) throws IOException {
    this.shell =
        Files.isExecutable(SHELL)
            ? new ProcessBuilder(SHELL.toString(), "-c", SCRIPT, "jmca-reaper", jobFolder + "")
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD)
                .start()
            : null;
  }

  void add(Process rank) {
    send("add " + rank.pid());
  }

  /** Its id may now go to a stranger. */
  void drop(Process rank) {
    send("drop " + rank.pid());
  }

  void signalRanks(String signal) {
    send("signal " + signal);
  }

  /** Stops the ranks and the launcher, until they get SIGCONT. */
  void suspendJob() {
    send("suspend");
  }

  /** The job has ended in order, and left nothing to clear away. */
  void dismiss() throws InterruptedException {
    send("done");
    if (shell != null) {
      shell.waitFor();
    }
  }

  private void send(String order) {
    if (shell != null) {
      try {
        shell.getOutputStream().write((order + "\n").getBytes(US_ASCII));
        shell.getOutputStream().flush();
      } catch (IOException _) {
        // Somebody has killed the shell. The job can do without it.
      }
    }
  }
}
