package org.jmca.ptl.singleton;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Notices that this process is one task of several, which would each run as a job by mistake. */
final class SiblingTasks {
  private static final String SRUN = "Start it with srun --mpi=pmi2 or srun --mpi=pmix.";

  /** A launcher that sets {@code index} in each task, and their number in {@code count}. */
  private record Sign(String index, String count, String advice) {}

  /** Slurm's count of a step's tasks comes before its count for the whole allocation. */
  private static final List<Sign> SIGNS =
      List.of(
          new Sign("JMCA_RANK", "OMPI_COMM_WORLD_SIZE", "Do not leave out the component ptl/tcp."),
          new Sign(
              "OMPI_COMM_WORLD_RANK",
              "OMPI_COMM_WORLD_SIZE",
              "This mpirun needs the component ptl/pmix and libpmix; or start it with jmca run."),
          new Sign("PMI_RANK", "PMI_SIZE", "This launcher needs the component ptl/pmi."),
          new Sign("SLURM_PROCID", "SLURM_STEP_NUM_TASKS", SRUN),
          new Sign("SLURM_PROCID", "SLURM_NTASKS", SRUN),
          new Sign("SLURM_PROCID", "SLURM_NPROCS", SRUN),
          new Sign("FLUX_TASK_RANK", "FLUX_JOB_SIZE", "Start it with flux run -o pmi=simple."));

  private SiblingTasks() {}

  static void refuse(Map<String, String> environment) throws IOException {
    for (Sign sign : SIGNS) {
      String count = environment.get(sign.count());
      if (count == null || !environment.containsKey(sign.index())) {
        continue;
      }
      if (count.strip().equals("1")) {
        return;
      }
      throw new IOException(
          "this process is one of "
              + count
              + " tasks ("
              + sign.count()
              + "), but has no link to the others. "
              + sign.advice()
              + " To run each task as a job of its own, set"
              + " JMCA_MCA_ptl_singleton_separate_tasks=true.");
    }
  }
}
