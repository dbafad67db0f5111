package org.jmca.support.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jmca.support.linux.Hosts;
import org.jspecify.annotations.Nullable;

/** How ranks agree on a job's identity and folder under a launcher that knows nothing of jmca. */
public final class JobMeeting {
  private static final String JOB_KEY = "jmca.job";

  /** The launcher's store of values. */
  public interface Exchange {
    /** Publishes a value of this rank. */
    void put(String key, byte[] value) throws IOException;

    /** A value that rank 0 has published, or null. */
    byte @Nullable [] ofRankZero(String key) throws IOException;

    /** Returns once every rank has called it, with all their values published. */
    void awaitOthers() throws IOException;
  }

  /** The job, the ranks that share this host, and this process's hold on the job's folder. */
  public record Met(JobIdentity identity, String name, List<Integer> localRanks, FolderHold hold) {}

  private JobMeeting() {}

  /** Returns once every rank has come. Each has then published {@link LaunchProtocol#HOST_KEY}. */
  public static Met meet(Exchange exchange, int rank, Map<String, String> environment)
      throws IOException {
    exchange.put(LaunchProtocol.HOST_KEY, Hosts.localName().getBytes(UTF_8));
    if (rank == 0) {
      exchange.put(JOB_KEY, JobIdentity.draw().encode());
    }
    exchange.awaitOthers();
    JobIdentity drawn = JobIdentity.decode(exchange.ofRankZero(JOB_KEY));
    FolderHold hold = JobFolders.open(environment).enter(drawn.id());
    try {
      LocalRanks localRanks = new LocalRanks(hold.folder());
      localRanks.moveIn(rank);
      exchange.awaitOthers();
      String name = environment.getOrDefault(JobIds.NAME_VARIABLE, drawn.id());
      return new Met(drawn, name, localRanks.ranks(), hold);
    } catch (IOException e) {
      hold.close();
      throw e;
    }
  }
}
