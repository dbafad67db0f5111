package org.jmca.itests.launch;

import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Needs;

/** The launchers of other MPI libraries. */
public enum ClusterLauncher {
  HYDRA("pmi", "mpiexec.hydra"),
  HYDRA_BY_PORT("pmi", "mpiexec.hydra", "-pmi-port"),
  OPEN_MPI("pmix", "mpirun.openmpi", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none");

  /** The name of the component that it needs. */
  final String ptl;

  private final String program;

  @SuppressWarnings("ImmutableEnumChecker")
  private final Object[] options;

  ClusterLauncher(String ptl, String program, Object... options) {
    this.ptl = ptl;
    this.program = program;
    this.options = options;
  }

  /** A job of a class of the test sources. */
  public Launch job(int ranks, Class<?> main, Object... args) {
    return withRanks(Launch.command(Needs.program(program)).args(options), ranks, main, args);
  }

  static Launch withRanks(Launch launcher, int ranks, Class<?> main, Object... args) {
    return launcher
        .args("-n", ranks, Distribution.bin("jmca"), "java", "-cp", Distribution.TEST_CLASSES)
        .args(main.getName())
        .args(args);
  }
}
