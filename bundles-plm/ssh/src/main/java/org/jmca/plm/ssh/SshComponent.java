package org.jmca.plm.ssh;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.base.Param;
import org.jmca.spi.plm.PlmComponent;
import org.jmca.spi.plm.PlmContext;
import org.jmca.spi.plm.PlmModule;
import org.jmca.spi.plm.RemoteHost;
import org.jmca.support.launch.Executables;
import org.jmca.support.launch.ShellWords;

/** Reaches each host with the user's own ssh, or with the command that stands in for it. */
@McaComponent(framework = "plm", name = "ssh", aliases = "rsh", priority = 5, onDemand = true)
public final class SshComponent implements PlmComponent {
  private static final Param<String> AGENT =
      Param.string(
              "agent",
              "ssh",
              "The command that gets a host and the words for its shell. Of several with colons between, the first that exists.")
          .level(2);
  private static final Param<String> ARGS =
      Param.string("args", "", "Further arguments of that command, before the host.").level(2);

  /** ssh takes the first value that it gets, so the user's arguments override these. */
  private static final List<String> SSH_OPTIONS =
      List.of(
          "-x", "-T", "-oConnectTimeout=20", "-oServerAliveInterval=5", "-oServerAliveCountMax=5");

  /**
   * A signal to the launcher's process group reaches ssh, which it needs to end the job in order.
   */
  private static final List<String> IGNORING_SIGNALS =
      List.of("/bin/sh", "-c", "trap '' HUP INT TERM TSTP USR1 USR2; exec \"$@\"", "jmca");

  private record SshModule(List<String> agent) implements PlmModule {
    @Override
    public Process startOn(RemoteHost host, List<String> words) throws IOException {
      List<String> command = new ArrayList<>(IGNORING_SIGNALS);
      command.addAll(agent);
      if (host.port() != 0) {
        command.addAll(List.of("-p", Integer.toString(host.port())));
      }
      command.add(host.user().isEmpty() ? host.name() : host.user() + "@" + host.name());
      words.forEach(word -> command.add(ShellWords.join(List.of(word))));
      return new ProcessBuilder(command).start();
    }
  }

  @Override
  public Offer<PlmModule> query(PlmContext context) {
    if (context.otherHosts().isEmpty()) {
      return Offer.decline("it is for other hosts");
    }
    for (String choice : context.get(AGENT).split(":", -1)) {
      List<String> agent = wordsOf(choice);
      Optional<Path> program =
          agent.isEmpty()
              ? Optional.empty()
              : Executables.find(agent.getFirst(), context.environment());
      if (program.isPresent()) {
        boolean isSsh = program.get().endsWith("ssh");
        agent.set(0, program.get().toString());
        agent.addAll(wordsOf(context.get(ARGS)));
        agent.addAll(isSsh ? SSH_OPTIONS : List.of());
        return Offer.of(new SshModule(agent));
      }
    }
    return Offer.decline("there is no program " + context.get(AGENT) + " (plm_ssh_agent)");
  }

  private static List<String> wordsOf(String text) {
    return new ArrayList<>(text.isBlank() ? List.of() : List.of(text.strip().split("\\s+", -1)));
  }
}
