package org.jmca.junit.kit;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FabricRankTest {
  @Test
  void deferredCodeRunsLaterAndWithoutTheLock(@TempDir Path folder) {
    SimulatedFabric fabric = new SimulatedFabric(1, 1, folder);
    FabricRank rank = fabric.rank(0);
    List<String> ran = new ArrayList<>();
    rank.runLocked(() -> rank.defer(() -> rank.runLocked(() -> ran.add("once"))));
    assertEquals(List.of(), ran);
    fabric.settle();
    assertEquals(List.of("once"), ran);
  }
}
