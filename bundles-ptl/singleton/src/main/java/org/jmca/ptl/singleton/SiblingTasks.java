package org.jmca.ptl.singleton;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Notices that this process is one task of several, which would each run as a job by mistake. */
final class SiblingTasks {
  private static final String OWN_PTL = "Do not leave out the component ptl/tcp.";
  private static final String OPEN_MPI =
      "This mpirun needs the component ptl/pmix and libpmix; or start it with jmca run.";
  private static final String PMIX =
      "This launcher needs the component ptl/pmix and libpmix (ptl_pmix_library).";
  private static final String PMI =
      "This launcher needs the component ptl/pmi, and a wrapper must keep PMI_FD open.";
  private static final String SRUN = "Start it with srun --mpi=pmi2 or srun --mpi=pmix.";
  private static final String FLUX = "Start it with flux run -o pmi=simple.";
  private static final String OTHER = "Start it with a launcher that serves PMI-1 or PMIx.";

  /** Slurm's ids from here on are those of batch scripts, adopted logins and salloc's shell. */
  private static final long FIRST_SPECIAL_STEP = 0xFFFF_FFF0L;

  /** A launcher that sets {@code index} in each task, and perhaps one of the {@code counts}. */
  private record Sign(String index, String advice, List<String> counts) {
    Sign(String index, String advice, String... counts) {
      this(index, advice, List.of(counts));
    }
  }

  /** Slurm's count of a step's tasks comes before its count for the whole allocation. */
  private static final Sign SLURM =
      new Sign("SLURM_PROCID", SRUN, "SLURM_STEP_NUM_TASKS", "SLURM_NTASKS", "SLURM_NPROCS");

  private static final List<Sign> SIGNS =
      List.of(
          new Sign("JMCA_RANK", OWN_PTL, "OMPI_COMM_WORLD_SIZE"),
          new Sign("OMPI_COMM_WORLD_RANK", OPEN_MPI, "OMPI_COMM_WORLD_SIZE"),
          new Sign("PMIX_RANK", PMIX, "OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"),
          new Sign("PMI_RANK", PMI, "PMI_SIZE"),
          new Sign("PMI_ID", PMI),
          SLURM,
          new Sign("FLUX_TASK_RANK", FLUX, "FLUX_JOB_SIZE"),
          new Sign("MV2_COMM_WORLD_RANK", OTHER, "MV2_COMM_WORLD_SIZE"),
          new Sign("JSM_NAMESPACE_RANK", OTHER, "JSM_NAMESPACE_SIZE"),
          new Sign("PALS_RANKID", OTHER, "PMI_SIZE"),
          new Sign("ALPS_APP_PE", OTHER, "PMI_SIZE"));

  private SiblingTasks() {}

  /** Why it cannot run alone; null if every launcher around it says that it is the only task. */
  static @Nullable String describe(Map<String, String> environment) {
    for (Sign sign : SIGNS) {
      String index = environment.get(sign.index());
      if (index == null || (isSlurm(sign) && !isInSlurmStep(environment))) {
        continue;
      }
      String counter = counterOf(sign, environment);
      String count = counter == null ? "" : environment.getOrDefault(counter, "").strip();
      if (count.equals("1") && index.strip().equals("0")) {
        continue;
      }
      String task =
          count.isEmpty() || count.equals("1")
              ? "a launcher's task (%s=%s)".formatted(sign.index(), index)
              : "one of %s tasks (%s)".formatted(count, counter);
      return "this process is "
          + task
          + ", but has no link to the others. "
          + sign.advice()
          + " To run each task as a job of its own, set"
          + " JMCA_MCA_ptl_singleton_separate_tasks=true.";
    }
    return null;
  }

  private static @Nullable String counterOf(Sign sign, Map<String, String> environment) {
    for (String counter : sign.counts()) {
      // A step counts the tasks of Slurm's own PMIx only, not those of a launcher inside it.
      boolean foreign =
          !isSlurm(sign)
              && counter.startsWith("SLURM_")
              && !environment.getOrDefault("PMIX_NAMESPACE", "").startsWith("slurm");
      if (environment.containsKey(counter) && !foreign) {
        return counter;
      }
    }
    return null;
  }

  private static boolean isSlurm(Sign sign) {
    return sign.index().equals(SLURM.index());
  }

  /** A batch script and salloc's shell have a task's other variables, but are one process. */
  private static boolean isInSlurmStep(Map<String, String> environment) {
    String step = environment.getOrDefault("SLURM_STEP_ID", environment.get("SLURM_STEPID"));
    if (step == null) {
      return environment.containsKey("SLURM_STEP_NUM_TASKS")
          || !"0".equals(environment.get(SLURM.index()));
    }
    return step.matches("\\d{1,10}") && Long.parseLong(step) < FIRST_SPECIAL_STEP;
  }
}
