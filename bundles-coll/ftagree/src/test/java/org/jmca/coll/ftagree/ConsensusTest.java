package org.jmca.coll.ftagree;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whoever dies at whichever step, survivors end, decide alike, and decide what the votes say. */
class ConsensusTest {
  /** {@code -Dconsensus.size=4} searches four members, which takes minutes. */
  @Test
  void inEveryOrderOfEventsWithAllButOneDying() {
    int size = Integer.getInteger("consensus.size", 3);
    Set<String> seen = new HashSet<>();

    explore(size, Integer.getInteger("consensus.deaths", 2), new ArrayList<>(), seen);

    assertThat(seen).hasSizeGreaterThan(1000);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 4, 5, 6, 9})
  void inSeededOrders(int size) {
    for (int seed = 0; seed < 4000; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      Model model = new Model(size, random.nextInt(size));
      int oddsOfDeath = 1 + random.nextInt(4 * size);
      for (List<Model.Event> events = model.possible();
          !events.isEmpty();
          events = model.possible()) {
        // The lowest are the coordinators, whose deaths are the hard ones.
        Model.Event next = events.get(random.nextInt(events.size()));
        if (next.kind() == Model.Kind.DIE && random.nextBoolean()) {
          next = events.getFirst();
        }
        if (next.kind() != Model.Kind.DIE || random.nextInt(oddsOfDeath) == 0) {
          model.apply(next);
          assertThat(model.violation()).as("with the seed %d", seed).isNull();
        }
      }
    }
  }

  @Test
  void withNoDeathItTakesFourMessagesForEachOtherMember() {
    Model model = new Model(50, 0);
    while (!model.possible().isEmpty()) {
      model.apply(model.possible().getLast());
    }

    assertThat(model.violation()).isNull();
    assertThat(model.messages()).isEqualTo(4 * 49);
  }

  private static void explore(int size, int deaths, List<Model.Event> path, Set<String> seen) {
    Model model = new Model(size, deaths);
    path.forEach(model::apply);
    if (seen.add(model.state())) {
      assertThat(model.violation()).as("after %s", path).isNull();
      for (Model.Event next : model.possible()) {
        path.add(next);
        explore(size, deaths, path, seen);
        path.removeLast();
      }
    }
  }
}
