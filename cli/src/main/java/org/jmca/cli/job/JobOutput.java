package org.jmca.cli.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jmca.cli.job.OutputStyle.Flag;
import org.jspecify.annotations.Nullable;

/** Connects the ranks' standard output and error to ours, and to files. */
final class JobOutput {
  private static final long DRAIN_POLL_MILLIS = 20;

  /** Nobody reads our output any more, as after {@code | head}. */
  static final class ClosedPipe extends IOException {
    private static final long serialVersionUID = 1L;
  }

  private final OutputStyle style;
  private final Consumer<IOException> onFailure;
  private final OutputStream stdout;
  private final OutputStream stderr;
  private final Console outConsole = new Console();
  private final Console errConsole = leadToOnePlace() ? outConsole : new Console();
  private final List<OutputPump> pumps = new ArrayList<>();

  /** {@code onFailure} is told, on any thread, of output that could not be written. */
  JobOutput(OutputStyle style, @Nullable ParentLauncher parent, Consumer<IOException> onFailure) {
    this.stdout =
        parent == null ? new StandardStream(FileDescriptor.out, "/dev/stdout") : parent.out;
    this.stderr =
        parent == null ? new StandardStream(FileDescriptor.err, "/dev/stderr") : parent.err;
    this.style = style;
    this.onFailure = onFailure;
    Thread.ofPlatform().daemon().name("jmca-held-output").start(new HeldOutputTimer());
  }

  void connect(RankState rank, Process process) throws IOException {
    String name = Integer.toString(rank.rank);
    start(process.getInputStream(), outputsOf(rank, name, true), rank.isRemote());
    if (!style.has(Flag.MERGE_STDERR_TO_STDOUT)) {
      start(process.getErrorStream(), outputsOf(rank, name, false), rank.isRemote());
    }
  }

  /** A stream of the nth adopted job. It has its spawner's labels, and files of its own. */
  void connectSpawned(RankState spawner, int nth, InputStream in, boolean isStdout)
      throws IOException {
    boolean merged = style.has(Flag.MERGE_STDERR_TO_STDOUT) && !isStdout;
    String name = "spawned" + nth + (merged ? "-errors" : "");
    start(in, outputsOf(spawner, name, isStdout || merged), true);
  }

  /** Prints a line of ours while the job runs, without waiting for whoever reads it. */
  void note(String line) {
    start(
        new ByteArrayInputStream((line + "\n").getBytes(UTF_8)),
        List.of(errConsole.writer(stderr)),
        true);
  }

  /** Waits briefly, and tells whether the ranks, which ended at that time, have been heard out. */
  boolean awaitDrained(long ranksEnd) throws InterruptedException {
    for (OutputPump pump : pumps) {
      pump.join(DRAIN_POLL_MILLIS);
      if (!pump.isDrained(ranksEnd)) {
        return false;
      }
    }
    return true;
  }

  /** Once drained: shows what is still held behind the line of a rank's orphan. */
  void flush() throws IOException {
    long overdue = System.nanoTime() + 2 * Console.MAX_HOLD_NANOS;
    outConsole.endOverdueLine(overdue);
    errConsole.endOverdueLine(overdue);
  }

  /** Once drained: prints a message of ours on lines of its own. */
  void report(String message) throws IOException {
    errConsole.clearFloor();
    System.err.println(message);
  }

  private List<OutputStream> outputsOf(RankState state, String name, boolean isStdout)
      throws IOException {
    int rank = state.rank;
    String stream = isStdout ? "stdout" : "stderr";
    List<OutputStream> outs = new ArrayList<>();
    if (style.folder() != null) {
      outs.add(create(style.folder().resolve("1", "rank." + name, stream)));
    }
    if (style.filePrefix() != null) {
      outs.add(create(Path.of(style.filePrefix() + "." + name + (isStdout ? ".out" : ".err"))));
    }
    if (!style.has(Flag.NOCOPY)) {
      Console console = style.has(Flag.RAW) ? new Console() : isStdout ? outConsole : errConsole;
      outs.add(console.writer(isStdout ? stdout : stderr));
    }
    if (style.has(Flag.TAG)
        || style.has(Flag.TAG_DETAILED)
        || style.has(Flag.TIMESTAMP)
        || style.has(Flag.XML)) {
      // A remote rank's process id takes a round trip.
      String detail =
          style.has(Flag.TAG_DETAILED)
              ? "[" + state.host() + ":" + requireNonNull(state.process).pid() + "]"
              : "";
      outs.replaceAll(out -> new LineLabels(out, style, rank, detail, stream));
    }
    return outs;
  }

  private void start(InputStream in, List<OutputStream> outs, boolean alwaysEnds) {
    OutputPump pump = new OutputPump(in, outs, alwaysEnds, onFailure);
    pumps.add(pump);
    pump.start();
  }

  private static OutputStream create(Path file) throws IOException {
    Files.createDirectories(file.toAbsolutePath().resolve("..").normalize());
    return Files.newOutputStream(file);
  }

  private static boolean leadToOnePlace() {
    try {
      return Files.isSameFile(Path.of("/dev/stdout"), Path.of("/dev/stderr"));
    } catch (IOException _) {
      return true; // Taking turns is always safe.
    }
  }

  /** On a thread of its own, because writing may block and the job's thread must not. */
  private final class HeldOutputTimer implements Runnable {
    private static final long PERIOD_MILLIS = 1000;

    @Override
    public void run() {
      try {
        while (true) {
          Thread.sleep(PERIOD_MILLIS);
          outConsole.endOverdueLine(System.nanoTime());
          errConsole.endOverdueLine(System.nanoTime());
        }
      } catch (IOException e) {
        onFailure.accept(e);
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Tells a reader that has left from a full disk by the kind of file: messages are translated. */
  private static final class StandardStream extends FileOutputStream {
    private static final int KIND_MASK = 0xF000;
    private static final int PIPE = 0x1000;
    private static final int SOCKET = 0xC000;

    private final String device;

    StandardStream(FileDescriptor descriptor, String device) {
      super(descriptor);
      this.device = device;
    }

    @Override
    public void write(int b) throws IOException {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int start, int length) throws IOException {
      try {
        super.write(bytes, start, length);
      } catch (IOException e) {
        Path path = Path.of(device);
        int kind = Files.exists(path) ? (int) Files.getAttribute(path, "unix:mode") & KIND_MASK : 0;
        throw kind == PIPE || kind == SOCKET ? new ClosedPipe() : e;
      }
    }
  }
}
