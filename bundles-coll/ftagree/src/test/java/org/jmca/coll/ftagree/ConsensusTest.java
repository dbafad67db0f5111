package org.jmca.coll.ftagree;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jmca.coll.ftagree.Model.Event;
import org.jmca.coll.ftagree.Model.Kind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whoever dies at whichever step, survivors end, decide alike, and decide what the votes say. */
class ConsensusTest {

  @Test
  void inEveryOrderOfEventsWithAllButOneDying() {

    Set<String> seen = new HashSet<>();

    explore(3, 2, new ArrayList<>(), seen);

    assertThat(seen).hasSizeGreaterThan(1000);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 4, 5, 6, 9})
  void inSeededOrders(int size) {
    for (int seed = 0; seed < 4000; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      Model model = new Model(size, random.nextInt(size));
      int oddsOfDeath = 1 + random.nextInt(4 * size);
      for (List<Event> events = model.possible(); !events.isEmpty(); events = model.possible()) {
        // The lowest are the coordinators, whose deaths are the hard ones.
        Event next = events.get(random.nextInt(events.size()));
        if (next.kind() == Kind.DIE && random.nextBoolean()) {
          next = events.getFirst();
        }
        if (next.kind() != Kind.DIE || random.nextInt(oddsOfDeath) == 0) {
          model.apply(next);
          assertThat(model.violation()).as("with the seed %d", seed).isNull();
        }
      }
    }
  }

  /** It takes five members and three deaths, in an order that chance seldom finds. */
  @Test
  void ofTwoMembersThatHaveLeftTheOneWithTheLaterProposalCounts() {
    Model model = new Model(5, 3);
    IntStream.range(0, 5).forEach(member -> model.apply(new Event(Kind.BEGIN, member, 0)));
    IntStream.range(1, 5).forEach(voter -> model.apply(new Event(Kind.DELIVER, 0, voter)));
    List.of(
            new Event(Kind.DELIVER, 3, 0),
            new Event(Kind.DIE, 0, 0),
            new Event(Kind.NOTICE, 3, 0), // Leaves with the first proposal, which 1 never hears.
            new Event(Kind.DIE, 3, 0),
            new Event(Kind.NOTICE, 1, 0),
            new Event(Kind.NOTICE, 1, 3),
            new Event(Kind.NOTICE, 2, 0),
            new Event(Kind.NOTICE, 4, 0),
            new Event(Kind.DELIVER, 1, 2),
            new Event(Kind.DELIVER, 1, 4),
            new Event(Kind.DELIVER, 4, 1),
            new Event(Kind.DIE, 1, 0),
            new Event(Kind.NOTICE, 4, 1), // Leaves with the second, and survives.
            new Event(Kind.DELIVER, 2, 3),
            new Event(Kind.DELIVER, 2, 4),
            new Event(Kind.NOTICE, 2, 1))
        .forEach(model::apply);

    assertThat(model.possible()).isEmpty();
    assertThat(model.violation()).isNull();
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

  private static void explore(int size, int deaths, List<Event> path, Set<String> seen) {
    Model model = new Model(size, deaths);
    path.forEach(model::apply);
    if (seen.add(model.state())) {
      assertThat(model.violation()).as("after %s", path).isNull();
      for (Event next : model.possible()) {
        path.add(next);
        explore(size, deaths, path, seen);
        path.removeLast();
      }
    }
  }
}
