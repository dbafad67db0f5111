package org.jmca.itests.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * A test for each case of a job. A case that fails or hangs ends the job, and a new one takes the
 * rest.
 */
final class CaseResults {
  /** The job's first line. Each case that passes adds its name. */
  static final String STARTED = "started";

  private final List<String> cases;
  private final IntFunction<Launch> jobSkipping;
  private final Map<Integer, AssertionError> failures = new HashMap<>();
  private int judged;

  CaseResults(List<String> cases, IntFunction<Launch> jobSkipping) {
    assertThat(cases).isNotEmpty();
    this.cases = cases;
    this.jobSkipping = jobSkipping;
  }

  /** The last is about the end of the job: its status, its standard error and its leftovers. */
  Stream<DynamicTest> tests() {
    return IntStream.rangeClosed(0, cases.size())
        .mapToObj(at -> DynamicTest.dynamicTest(name(at), () -> check(at)));
  }

  private String name(int at) {
    return at < cases.size() ? cases.get(at) : "the job's end";
  }

  private void check(int at) {
    while (judged <= at && judged < cases.size()) {
      runRest();
    }
    if (failures.containsKey(at)) {
      throw new AssertionError(name(at) + ": " + failures.get(at).getMessage(), failures.get(at));
    }
  }

  private void runRest() {
    List<String> expected = Stream.concat(Stream.of(STARTED), cases.stream().skip(judged)).toList();
    try (Running job = jobSkipping.apply(judged).start()) {
      try {
        assertThat(job.await().assertClean().lines()).isEqualTo(expected);
        judged = cases.size();
      } catch (AssertionError failure) {
        long lines = job.out().lines().filter(expected::contains).count();
        // A job that cannot start would fail in the same way for each case.
        int first = judged + (int) Math.max(0, lines - 1);
        judged = lines == 0 ? cases.size() : first + 1;
        IntStream.range(first, judged).forEach(at -> failures.put(at, failure));
      }
    }
  }
}
