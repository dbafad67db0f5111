package org.jmca.junit.coll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jmca.base.ParamInfo;
import org.jmca.runtime.coll.CollCall;
import org.jmca.runtime.coll.Collectives;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Every algorithm of coll/tuned keeps the contract, and is chosen as its parameters say. */
class TunedTest {
  private static final Pattern ALGORITHM = Pattern.compile("coll_tuned_(.*)_algorithm");

  /** Every function and algorithm that the parameters offer. */
  static List<Arguments> algorithms() {
    List<Arguments> all = new ArrayList<>();
    Ours.all()
        .run(
            1,
            rank -> {
              for (ParamInfo info : rank.mca.params()) {
                Matcher name = ALGORITHM.matcher(info.name());
                if (name.matches()) {
                  info.enumerators().keySet().stream()
                      .skip(1)
                      .forEach(algorithm -> all.add(Arguments.of(name.group(1), algorithm)));
                }
              }
            });
    return all;
  }

  static CollContract forcing(String function, String algorithm) {
    return Ours.dynamic()
        .functions(Collective.valueOf(function.toUpperCase(Locale.ROOT)))
        .with("coll_tuned_" + function + "_algorithm", algorithm);
  }

  private static long calls(Map<String, Long> counters, String function, String algorithm) {
    String name = "coll_tuned_%s_%s_calls".formatted(function, algorithm.replace('-', '_'));
    return Objects.requireNonNull(counters.get(name), name);
  }

  @ParameterizedTest
  @MethodSource("algorithms")
  void matchesTheModel(String function, String algorithm) {
    String prefix = "coll_tuned_" + function + "_algorithm_";
    long served = 0;
    for (int size : new int[] {1, 2, 3, 4, 5, 6, 7, 8, 9, 16, 33}) {
      CollContract contract =
          forcing(function, algorithm)
              .with(prefix + "segmentsize", size < 16 ? "20" : "300")
              .with(prefix + "max_requests", "2")
              .with(prefix + "chain_fanout", "3")
              .with(prefix + "tree_fanout", "3");
      if (size >= 16) {
        contract.counts(_ -> new int[] {0, 1, 2 * size + 1});
      }
      served += calls(contract.check(size), function, algorithm);
    }
    assertThat(served).isPositive();
  }

  @ParameterizedTest
  @MethodSource("algorithms")
  void keepsTheBoundOnScratch(String function, String algorithm) {
    boolean oneBlock = function.matches("bcast|reduce|allreduce|.*scan");
    forcing(function, algorithm).counts(_ -> new int[] {oneBlock ? 140_001 : 28_001}).check(5);
  }

  /** The built-in decision, with counts of longs on either side of each of its thresholds. */
  @ParameterizedTest
  @CsvSource({
    "BCAST, 5, 16384", "BCAST, 5, 32768", "GATHER, 9, 128", "SCATTER, 9, 128",
    "ALLGATHER, 4, 1024", "ALLGATHER, 5, 1024", "ALLGATHERV, 5, 1024", "ALLTOALL, 16, 32",
    "ALLTOALL, 33, 32", "REDUCE, 5, 16384", "ALLREDUCE, 2, 8192", "ALLREDUCE, 2, 32768",
    "ALLREDUCE, 5, 2048", "ALLREDUCE, 4, 32767", "REDUCE_SCATTER, 3, 4096", "SCAN, 4, 8192",
    "EXSCAN, 4, 8192"
  })
  void theDecisionIsRightRoundItsThresholds(Collective function, int size, int count) {
    Ours.all().functions(function).counts(_ -> new int[] {count, count + 1}).check(size);
  }

  private static Map<String, Long> sum(CollContract contract, int size, int... counts) {
    return contract.run(
        size,
        rank -> {
          Collectives world = rank.world(1, null);
          for (int count : counts) {
            long[] result = new long[count];
            Ours.sumOfRanks(rank, world, result).run();
            assertThat(result).containsOnly(size * (size - 1L) / 2);
          }
        });
  }

  @Test
  void aForcedAlgorithmGivesWayForTooFewElements() {
    Map<String, Long> counters = sum(forcing("allreduce", "4"), 4, 3, 4);
    assertThat(calls(counters, "allreduce", "recursive_doubling")).isEqualTo(4);
    assertThat(calls(counters, "allreduce", "ring")).isEqualTo(4);
  }

  @Test
  void forcingNeedsDynamicRules() {
    CollContract contract = Ours.all().with("coll_tuned_allreduce_algorithm", "ring");
    assertThat(calls(sum(contract, 4, 8), "allreduce", "ring")).isZero();
  }

  @Test
  void anUnknownAlgorithmIsAnErrorThatListsOurs() {
    assertThatThrownBy(() -> sum(forcing("allgather", "sparbit"), 2, 1))
        .hasMessageContainingAll("coll_tuned_allgather_algorithm", "sparbit", "bruck", "two_proc");
  }

  @Test
  void rulesChooseBySizeAndYieldToForcing(@TempDir Path folder) throws IOException {
    String rules = "1\n2\n2\n2 1\n0 1 0 0\n4 3\n0 2 0 0\n64 4 0 0\n128 0 0 0\n";
    Path file = Files.writeString(folder.resolve("rules"), rules);
    CollContract contract =
        Ours.dynamic().with("coll_tuned_dynamic_rules_filename", file.toString());
    assertThat(calls(sum(contract, 3, 8), "allreduce", "basic_linear")).isEqualTo(3);
    Map<String, Long> counters = sum(contract, 4, 7, 8, 15, 16);
    assertThat(calls(counters, "allreduce", "nonoverlapping")).isEqualTo(4);
    assertThat(calls(counters, "allreduce", "ring")).isEqualTo(8);
    assertThat(calls(counters, "allreduce", "recursive_doubling")).isEqualTo(4);
    contract.with("coll_tuned_allreduce_algorithm", "rabenseifner");
    assertThat(calls(sum(contract, 4, 8), "allreduce", "rabenseifner")).isEqualTo(4);
  }

  /** With its count, the message would reach the second rule. */
  @Test
  void aScansRuleLeavesTheCountOutAndTextMayFollowTheLastRule(@TempDir Path folder)
      throws IOException {
    String rules = "1\n14\n1\n1 2\n0 2 0 0\n4096 1 0 0\nthe end\n";
    Path file = Files.writeString(folder.resolve("rules"), rules);
    Map<String, Long> counters =
        Ours.dynamic()
            .with("coll_tuned_dynamic_rules_filename", file.toString())
            .run(
                2,
                rank -> {
                  CollCall scan = rank.world(1, null).call(Collective.SCAN, 0, false);
                  scan.send().set(new long[1000], 0, 1000, TypeMap.LONG);
                  scan.receive().set(new long[1000], 0, 1000, TypeMap.LONG);
                  scan.op(Predefined.SUM);
                  scan.run();
                });
    assertThat(calls(counters, "scan", "recursive_doubling")).isEqualTo(2);
  }

  @Test
  void aBadRulesFileStopsTheRank(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("rules"), "1\n2\nmany\n");
    CollContract contract =
        Ours.dynamic().with("coll_tuned_dynamic_rules_filename", file.toString());
    assertThatThrownBy(() -> sum(contract, 2, 1)).hasMessageContaining(file + ", line 3");
  }
}
