package org.jmca.ptl.singleton;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jmca.spi.ptl.JobInfo;
import org.jmca.spi.ptl.LauncherLink;
import org.jmca.spi.ptl.PtlEvents;
import org.jmca.spi.ptl.PtlModule;
import org.jmca.support.launch.FolderHold;
import org.jmca.support.launch.JobFolders;
import org.jmca.support.launch.JobIds;
import org.jmca.support.linux.Hosts;
import org.jspecify.annotations.Nullable;

/** Stands in for a launcher: it makes the job's folder, and keeps the values that were put. */
final class SingletonModule implements PtlModule {
  private static final String PROTOCOL = "singleton/1";

  private final Map<String, String> environment;

  private final Map<String, Object> values = new ConcurrentHashMap<>();
  private volatile @Nullable LauncherLink link;

  SingletonModule(Map<String, String> environment) {
    this.environment = environment;
  }

  @Override
  public LauncherLink connect() throws IOException {

    String id = JobIds.newId();
    String name = environment.getOrDefault(JobIds.NAME_VARIABLE, id);
    FolderHold hold = JobFolders.open(environment).enter(id);
    JobInfo job = new JobInfo(id, name, JobIds.newSecret(), 0, 1, List.of(0), 0, 1, hold.folder());
    return new LauncherLink(PROTOCOL, job, hold, Map.of());
  }

  @Override
  public void attach(LauncherLink link, PtlEvents events) throws IOException {
    link.requireProtocol(PROTOCOL);
    values.putAll(link.state());
    this.link = link;
  }

  @Override
  public LauncherLink detach() {
    return Objects.requireNonNull(link).withState(values);
  }

  @Override
  public String hostName(int rank) {
    return Hosts.localName();
  }

  @Override
  public void put(String key, byte[] value) {
    values.put(key, value.clone());
  }

  @Override
  public void fence() {
    // The only rank has arrived.
  }

  @Override
  public byte @Nullable [] get(int rank, String key) {
    return values.get(key) instanceof byte[] value ? value.clone() : null;
  }

  @Override
  public void abort(int status, String report) {
    System.err.println("jmca: rank 0 on " + Hosts.localName() + " " + report.stripTrailing());
    abandon();
  }

  @Override
  public boolean allowsSpawn() {
    return true;
  }

  @Override
  public boolean surviveFailures() {
    return true; // It may outlive the jobs that it spawns or joins.
  }

  @Override
  public void finish() {
    // There is no launcher to tell. The folder goes when the runtime closes the link.
  }

  @Override
  public void abandon() {
    try {
      Objects.requireNonNull(link).close();
    } catch (IOException e) {
      System.err.println("jmca: could not remove the job's folder: " + e);
    }
  }
}
