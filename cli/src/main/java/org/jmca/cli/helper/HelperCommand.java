package org.jmca.cli.helper;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jmca.base.McaException;
import org.jmca.base.container.ParamSources;
import org.jmca.cli.command.Command;
import org.jmca.cli.command.CommandFailure;
import org.jmca.cli.command.Installation;
import org.jmca.cli.remote.HelperChannel;
import org.jmca.cli.remote.HelperMessage.Prepare;
import org.jmca.cli.remote.HelperMessage.Prepared;
import org.jmca.cli.remote.HelperMessage.Refused;
import org.jmca.cli.remote.HelperMessage.Setup;
import org.jmca.cli.remote.RawText;
import org.jmca.cli.remote.Tunnels;
import org.jmca.cli.run.HostOrder;
import org.jmca.cli.run.LauncherComponents;
import org.jmca.spi.plm.RankProcesses;
import org.jmca.support.launch.FolderHold;
import org.jmca.support.launch.JobFolders;
import org.jmca.support.wire.RecordCodec;

/**
 * {@code jmca helper}, which only a launcher starts, and talks to over standard input and output.
 */
public final class HelperCommand implements Command {
  private static final Duration LAST_WORDS = Duration.ofSeconds(5);

  @Override
  public int run(List<String> args, Installation installation)
      throws IOException, InterruptedException {
    OutputStream out = new FileOutputStream(FileDescriptor.out);
    System.setOut(System.err); // Nothing else may write between the messages.
    out.write(HelperChannel.greeting(installation.version()).getBytes(UTF_8));
    HelperChannel channel = new HelperChannel(new FileInputStream(FileDescriptor.in), out);
    BlockingQueue<HostRanks.Event> events = new LinkedBlockingQueue<>();
    Tunnels.inBackground(() -> listen(channel, events));
    try {
      if (events.take() instanceof HostRanks.Told(Setup setup)) {
        serve(setup, channel, events, installation);
      }
    } catch (CommandFailure failure) {
      channel.send(new Refused(failure.status(), String.valueOf(failure.getMessage())));
    } catch (IOException | McaException failure) {
      channel.send(
          new Refused(
              1,
              String.valueOf(
                  failure instanceof FileSystemException ? failure : failure.getMessage())));
    } finally {
      channel.close(LAST_WORDS);
    }
    return 0;
  }

  private static void listen(HelperChannel channel, Queue<HostRanks.Event> events) {
    try {
      channel.receive(message -> events.add(new HostRanks.Told(message)));
    } catch (IOException _) {
      events.add(new HostRanks.Orphaned());
    }
  }

  private static void serve(
      Setup setup,
      HelperChannel channel,
      BlockingQueue<HostRanks.Event> events,
      Installation installation)
      throws IOException, InterruptedException {
    Map<String, String> forwarded = RawText.variables(setup.variables());
    if (System.getenv(JobFolders.TMPDIR_VARIABLE) != null) {
      forwarded.remove(JobFolders.TMPDIR_VARIABLE); // The host knows best where its own disk is.
    }
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.putAll(forwarded);
    try (FolderHold hold = JobFolders.open(environment).enter(setup.folderName());
        LauncherComponents components =
            new LauncherComponents(ParamSources.ofProcess(forwarded), hold.folder())) {
      Path folder = hold.folder();
      RankProcesses processes =
          components.plm(environment, installation.home(), List.of()).launch(folder);
      channel.send(HostOrder.describeThisHost(setup.placement(), folder));
      if (events.take() instanceof HostRanks.Told(Prepare prepare)) {
        HostOrder.Planned planned =
            RecordCodec.decode(prepare.order(), HostOrder.class)
                .plan(installation, environment, setup.placement(), folder);
        HostRanks ranks =
            new HostRanks(channel, events, processes, folder, planned.ranks(), forwarded);
        if (prepare.relaysTools()) {
          ranks.relayTools();
        }
        channel.send(new Prepared(planned.notes()));
        Tunnels.inBackground(
            () -> LoginSocket.watch(channel, () -> events.add(new HostRanks.Orphaned())));
        ranks.serve(setup.termGrace());
      }
      JobFolders.remove(folder);
      processes.finish();
    }
  }
}
