package org.jmca.ptl.singleton;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SiblingTasksTest {
  @ParameterizedTest
  @CsvSource({
    "PMI_RANK=0 PMI_SIZE=2, one of 2 tasks",
    "PMI_RANK=0, ptl/pmi",
    "PMI_ID=0 PMI_PORT=host:1, ptl/pmi",
    "PMIX_RANK=0 PMIX_NAMESPACE=job@1, libpmix",
    "PMIX_RANK=1 OMPI_COMM_WORLD_SIZE=1, PMIX_RANK=1",
    "PMIX_RANK=0 PMIX_NAMESPACE=job@1 SLURM_STEP_NUM_TASKS=1, libpmix",
    "SLURM_PROCID=0 SLURM_STEP_ID=0 SLURM_NTASKS=4, srun --mpi=pmi2",
    "SLURM_PROCID=0 SLURM_STEPID=3 SLURM_NPROCS=4, one of 4 tasks",
    "SLURM_PROCID=2 SLURM_NTASKS=4, one of 4 tasks",
    "SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=4 PMI_RANK=0 PMI_SIZE=1, one of 4 tasks",
    "FLUX_TASK_RANK=0 FLUX_JOB_SIZE=2, flux run",
    "PALS_RANKID=0, PALS_RANKID=0",
  })
  void aTaskThatMayHaveSiblingsIsRefused(String variables, String told) {
    assertThat(SiblingTasks.describe(parse(variables))).contains(told);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SLURM_JOB_ID=1 SLURM_PROCID=0 SLURM_NTASKS=4 SLURM_NPROCS=4",
        "SLURM_JOB_ID=1 SLURM_NTASKS=4",
        "SLURM_PROCID=0 SLURM_NTASKS=4 SLURM_STEP_ID=4294967290",
        "SLURM_PROCID=0 SLURM_NTASKS=4 SLURM_STEP_ID=4294967292",
        "SLURM_PROCID=0 SLURM_NTASKS=4 SLURM_STEPID=-5",
        "SLURM_PROCID=0 SLURM_NTASKS=8 SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=1",
        "PMIX_RANK=0 PMIX_NAMESPACE=slurm.pmix.1.0 SLURM_STEP_NUM_TASKS=1",
        "PMIX_RANK=0 OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_SIZE=1",
      })
  void aScriptOrAnOnlyTaskRuns(String variables) {
    assertThat(SiblingTasks.describe(parse(variables))).isNull();
  }

  private static Map<String, String> parse(String variables) {
    return Stream.of(variables.split(" "))
        .map(variable -> variable.split("=", 2))
        .collect(toMap(variable -> variable[0], variable -> variable[1]));
  }
}
