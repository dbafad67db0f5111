package org.jmca.cli.helper;

import java.io.InputStream;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jmca.cli.job.OutputPump;
import org.jmca.cli.remote.HelperChannel;
import org.jmca.cli.remote.HelperMessage.Start;
import org.jmca.cli.remote.Streams;
import org.jmca.cli.remote.Tunnels;

/** Carries the standard streams of this host's ranks to and from the launcher. */
final class RelayedStreams {
  private static final long DRAIN_POLL_NANOS = 10_000_000;

  private final HelperChannel channel;
  private final Map<OutputPump, OutputStream> pumps = new HashMap<>();

  RelayedStreams(HelperChannel channel) {
    this.channel = channel;
  }

  void connect(Start order, Process process) {
    int rank = order.rank();
    pump(process.getInputStream(), Streams.stdout(rank));
    if (!order.mergesErrors()) {
      pump(process.getErrorStream(), Streams.stderr(rank));
    }
    if (order.readsInput()) {
      Tunnels.inBackground(() -> feed(process, channel.streams().from(Streams.stdin(rank))));
    }
  }

  /** The launcher waits for the end of each stream, which a rank's orphan may hold open. */
  void endOnceDrained() {
    long ranksEnd = System.nanoTime();
    Map<OutputPump, OutputStream> open = Map.copyOf(pumps);
    pumps.clear();
    Tunnels.inBackground(
        () ->
            open.forEach(
                (pump, out) -> {
                  while (!pump.isDrained(ranksEnd)) {
                    LockSupport.parkNanos(DRAIN_POLL_NANOS);
                  }
                  Tunnels.end(out);
                }));
  }

  /** What a rank no longer takes is dropped, since other ranks may share that input. */
  private static void feed(Process process, InputStream input) {
    Tunnels.copy(input, process.getOutputStream());
    Tunnels.end(process.getOutputStream());
    Tunnels.copy(input, OutputStream.nullOutputStream());
  }

  private void pump(InputStream in, String stream) {
    OutputStream out = channel.streams().to(stream);
    OutputPump pump = new OutputPump(in, List.of(out), false, _ -> {});
    pumps.put(pump, out);
    pump.start();
  }
}
