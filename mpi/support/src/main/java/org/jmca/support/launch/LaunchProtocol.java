package org.jmca.support.launch;

import org.jmca.support.net.Protocol;

/**
 * How a rank finds {@code jmca run}. It connects to a port on loopback, and gives its rank as the
 * hello of the handshake. After its welcome it sends requests, and the launcher answers each under
 * its tag.
 */
public final class LaunchProtocol {
  /** Both ends must speak the same one. */
  public static final String NAME = "jmca-run/4";

  public static final Protocol PROTOCOL = new Protocol(NAME, Protocol.Proof.SECRET);

  public static final String PORT_VARIABLE = "JMCA_LAUNCHER_PORT";
  public static final String SECRET_VARIABLE = "JMCA_JOB_SECRET";
  public static final String RANK_VARIABLE = "JMCA_RANK";
  public static final String FOLDER_VARIABLE = "JMCA_JOB_FOLDER";

  /** The launcher has put each rank's host under this key, if the job has several. */
  public static final String HOST_KEY = "jmca.host";

  /**
   * A rank's file of this name and its number goes from its host's job folder to the launcher's.
   */
  public static final String REPORT_PREFIX = "report-";

  /** For a spawned job and its ranks: the port at which the spawner waits. */
  public static final String PARENT_VARIABLE = "JMCA_PARENT_PORT";

  /** For the launcher of a spawned job: a file that takes its report, as long as it exists. */
  public static final String REPORT_VARIABLE = "JMCA_SPAWNER_REPORT";

  /** For the launcher of a spawned job: true if the spawner's launcher is to adopt that job. */
  public static final String ADOPTION_VARIABLE = "JMCA_SPAWNER_SURVIVES";

  /**
   * In the installation: the shell code that defines {@code exec_whole}, which drops no variable.
   */
  public static final String ENVIRONMENT_SCRIPT = "lib/environment.sh";

  /** In the installation: the java of a script that runs as a rank, which is {@code jmca java}. */
  public static final String SHIM = "lib/shim/bin/java";

  /** An address, not a name, since JVMs differ in which loopback they prefer. */
  public static final String HOST = "127.0.0.1";

  /** The longest frame of any kind, in bytes. */
  public static final int MAX_FRAME_BYTES = 256 * 1024;

  private LaunchProtocol() {}
}
