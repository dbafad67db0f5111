package mpi;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.jmca.base.McaException;
import org.jmca.runtime.Rank;
import org.jmca.runtime.RankLease;
import org.jmca.runtime.facade.FacadeRanks;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.ptl.JobInfo;
import org.jspecify.annotations.Nullable;

/** The default session, which {@link MPI#Init} opens, and what a rank knows of its surroundings. */
final class Environment {
  private static final List<String> LEVELS =
      List.of("SINGLE", "FUNNELED", "SERIALIZED", "MULTIPLE");

  private final Session session = new Session(true);
  private volatile int threadLevel;
  private volatile @Nullable Thread mainThread;

  Session session() {
    return session;
  }

  synchronized void start(int level) throws MPIException {
    if (session.hasOpened()) {
      throw new MPIException("MPI is already initialized.");
    }
    RankLease lease;
    try {
      lease = FacadeRanks.leaseFor(MPI.class);
    } catch (MpiError e) {
      throw new MPIException(e);
    } catch (McaException e) {
      throw new MPIException(new MpiError(ErrorClass.OTHER, "Init failed: " + e.getMessage(), e));
    }
    if (level != MPI.THREAD_SINGLE) {
      lease.rank().otherCallers().declareThreads(level == MPI.THREAD_MULTIPLE);
    }
    threadLevel = level;
    mainThread = Thread.currentThread();
    session.open(lease.rank(), lease.release(), level);
  }

  synchronized void finish() throws MPIException {
    session.check();
    session.close();
  }

  /** Other sessions ask for no level, and get the highest. */
  int threadLevel() throws MPIException {
    MPI.check();
    return session.isOpen() ? threadLevel : MPI.THREAD_MULTIPLE;
  }

  boolean isMainThread() throws MPIException {
    MPI.check();
    return Thread.currentThread() == mainThread;
  }

  /**
   * A named module and a shaded jar have lost the manifest's version, but not Maven's note of it.
   */
  static String libraryVersion() {
    Properties maven = new Properties();
    try (InputStream in =
        MPI.class.getResourceAsStream("/META-INF/maven/org.jmca/jmca-api/pom.properties")) {
      maven.load(in == null ? InputStream.nullInputStream() : in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return "jmca " + maven.getProperty("version", "(version unknown)");
  }

  /** The contents of {@link MPI#INFO_ENV}, under Open MPI's keys. */
  static Map<String, String> describe(Rank rank, int level) {
    String[] command = System.getProperty("sun.java.command", "java").split(" ", 2);
    String size = String.valueOf(rank.job().size());
    Map<String, String> info = new LinkedHashMap<>();
    info.put("command", command[0]);
    // With no arguments, Open MPI repeats the command.
    info.put("argv", command[command.length - 1]);
    info.put("maxprocs", size);
    info.put("soft", size);
    info.put("host", rank.self().host());
    info.put("arch", System.getProperty("os.arch"));
    info.put("wdir", System.getProperty("user.dir"));
    info.put("thread_level", "MPI_THREAD_".concat(LEVELS.get(level)));
    Map<String, String> launched = System.getenv();
    info.put("ompi_num_apps", launched.getOrDefault("OMPI_NUM_APP_CTX", "1"));
    info.put("ompi_first_rank", launched.getOrDefault("OMPI_FIRST_RANKS", "0"));
    info.put("ompi_np", launched.getOrDefault("OMPI_APP_CTX_NUM_PROCS", size));
    info.put(
        "ompi_positioned_file_dir",
        launched.getOrDefault("OMPI_FILE_LOCATION", rank.job().folder().toString()));
    return info;
  }

  /** Whether a key is that of one of the world's predefined attributes. */
  static boolean isPredefined(int keyval) {
    return keyval >= MPI.TAG_UB && keyval <= MPI.UNIVERSE_SIZE;
  }

  static Object attribute(int keyval, JobInfo job) {
    return switch (keyval) {
      case MPI.TAG_UB -> Integer.MAX_VALUE;
      case MPI.HOST -> MPI.PROC_NULL;
      case MPI.IO -> MPI.ANY_SOURCE;
      case MPI.WTIME_IS_GLOBAL -> false;
      case MPI.APPNUM -> job.appNumber();
      case MPI.LASTUSEDCODE -> MPI.ERR_LASTCODE;
      default -> job.universeSize();
    };
  }
}
