package org.jmca.io.nio;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.io.Access;
import org.jmca.spi.io.IoContext;
import org.jmca.spi.io.IoModule;
import org.jmca.spi.io.Mode;
import org.jspecify.annotations.Nullable;

/** One file. */
final class NioModule implements IoModule {
  static final int LEAST_WINDOW = 256;

  private static final String BUFFER_HINT = "cb_buffer_size";
  private static final String BUFFERING_HINT = "collective_buffering";

  private record Opened(Storage storage, Independent alone, Aggregator together) {}

  private final IoContext context;
  private final int mostWindow;
  private final Locking locking;
  private volatile int window;
  private volatile boolean aggregates = true;
  private volatile @Nullable Opened opened;

  NioModule(IoContext context, int mostWindow, Locking locking) {
    this.context = context;
    this.mostWindow = mostWindow;
    this.locking = locking;
    this.window = mostWindow;
  }

  @Override
  public void open(Set<Mode> mode) {
    Storage storage = context.scope().own(new Storage(path(), mode, locking, Traffic.of(context)));
    Workspace workspace = context.scope().own(new Workspace());
    Aggregator together = new Aggregator(context.group(), storage, workspace);
    opened = new Opened(storage, new Independent(storage), together);
  }

  @Override
  public void hint(Map<String, String> hints) {
    String bytes = hints.getOrDefault(BUFFER_HINT, "").strip();
    if (bytes.matches("[0-9]{1,18}")) {
      window = Math.clamp(Long.parseLong(bytes), LEAST_WINDOW, mostWindow);
    }
    String buffering = hints.getOrDefault(BUFFERING_HINT, "").strip();
    if (buffering.matches("(?i)true|false")) {
      aggregates = Boolean.parseBoolean(buffering);
    }
  }

  @Override
  public Map<String, String> hints() {
    Map<String, String> hints = new LinkedHashMap<>();
    hints.put(BUFFER_HINT, Integer.toString(window));
    hints.put(BUFFERING_HINT, Boolean.toString(aggregates));
    return hints;
  }

  @Override
  public long size() {
    return opened().storage.size();
  }

  @Override
  public void resize(long bytes) {
    opened().storage.resize(bytes);
  }

  @Override
  public void preallocate(long bytes) {
    opened().storage.preallocate(bytes);
  }

  @Override
  public long read(Access access) {
    return opened().alone.read(access);
  }

  @Override
  public void write(Access access) {
    opened().alone.write(access);
  }

  @Override
  public long readAll(Access access) {
    long size;
    try {
      size = size();
    } catch (MpiError failure) {
      opened().together.plan(access, 0, 0);
      throw failure;
    }
    try (TwoPhase plan = opened().together.plan(access, aggregates ? window : 0, size)) {
      return plan == null ? read(access) : plan.read();
    }
  }

  @Override
  public void writeAll(Access access) {
    int most = aggregates ? window : 0;
    try (TwoPhase plan = opened().together.plan(access, most, Long.MAX_VALUE)) {
      if (plan == null) {
        write(access);
      } else {
        plan.write();
      }
    }
  }

  @Override
  public void sync() {
    opened().storage.sync();
  }

  @Override
  public void finish() {
    opened().storage.close();
  }

  @Override
  public void delete() {
    Storage.delete(path());
  }

  private Opened opened() {
    return Objects.requireNonNull(opened);
  }

  private Path path() {
    try {
      if (context.fileName().isEmpty()) {
        throw new MpiError(ErrorClass.BAD_FILE, "the file name is empty");
      }
      return Path.of(context.fileName());
    } catch (InvalidPathException bad) {
      throw new MpiError(ErrorClass.BAD_FILE, String.valueOf(bad.getMessage()), bad);
    }
  }
}
