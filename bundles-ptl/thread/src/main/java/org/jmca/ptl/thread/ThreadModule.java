package org.jmca.ptl.thread;

import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentMap;
import org.jmca.spi.ptl.LauncherLink;
import org.jmca.spi.ptl.PtlEvents;
import org.jmca.spi.ptl.PtlModule;
import org.jmca.spi.ptl.ThreadLauncher;
import org.jspecify.annotations.Nullable;

/** Calls the launcher directly. Values are copied both ways, as ranks share no memory. */
final class ThreadModule implements PtlModule {
  private static final String PROTOCOL = "thread/1";

  private final ThreadLauncher launcher;
  private volatile @Nullable LauncherLink link;

  ThreadModule(ThreadLauncher launcher) {
    this.launcher = launcher;
  }

  @Override
  public LauncherLink connect() {
    return new LauncherLink(PROTOCOL, launcher.join(), null, Map.of());
  }

  @Override
  public void attach(LauncherLink link, PtlEvents events) throws IOException {
    link.requireProtocol(PROTOCOL);
    this.link = link;
    launcher.listen(events);
  }

  @Override
  public LauncherLink detach() {
    launcher.listen(null);
    return Objects.requireNonNull(link);
  }

  @Override
  public String hostName(int rank) {
    return launcher.hostName(rank);
  }

  @Override
  public void put(String key, byte[] value) {
    launcher.put(key, value.clone());
  }

  @Override
  public void fence() {
    launcher.fence();
  }

  @Override
  public byte @Nullable [] get(int rank, String key) {
    byte[] value = launcher.get(rank, key);
    return value == null ? null : value.clone();
  }

  @Override
  public void abort(int status, String report) {
    launcher.abort(status, report);
  }

  @Override
  public ConcurrentMap<String, Object> sharedWithThreads() {
    return launcher.shared();
  }

  @Override
  public void finish() {
    launcher.finish();
  }
}
