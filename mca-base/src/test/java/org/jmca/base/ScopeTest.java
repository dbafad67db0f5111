package org.jmca.base;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

@SuppressWarnings("MustBeClosedChecker") // the scope closes the arenas
class ScopeTest {
  private final Scope scope = new Scope("btl/sm");

  @Test
  void aListInASegmentClosesBeforeItAndALateAccessThrows() {
    MemorySegment segment = scope.own(Arena.ofShared()).allocate(8);
    scope.onClose(() -> segment.set(ValueLayout.JAVA_LONG, 0, 1));
    scope.close();
    assertThatThrownBy(() -> segment.get(ValueLayout.JAVA_LONG, 0))
        .isInstanceOf(IllegalStateException.class);
  }

  @Test
  void childrenCloseOnceWhetherEarlyOrInReverseWithTheirParent() {
    List<Integer> closed = new ArrayList<>();
    List<Scope> children = new ArrayList<>();
    List<Integer> expected = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      int id = i;
      children.add(scope.child("child"));
      children.getLast().onClose(() -> closed.add(id));
      expected.add(i);
    }
    Collections.shuffle(expected, new Random(1));
    expected.subList(0, 60).forEach(id -> children.get(id).close());
    assertThat(children).filteredOn(scope::owns).hasSize(40);
    scope.close();
    scope.close();
    expected.subList(60, 100).sort(Collections.reverseOrder());
    assertThat(closed).isEqualTo(expected);
  }

  @Test
  void aFailureStopsNothingAndALatecomerIsClosed() {
    Arena first = scope.own(Arena.ofShared());
    scope.onClose(
        () -> {
          throw new IOException("disk");
        });
    assertThatThrownBy(scope::close).hasMessageContainingAll("btl/sm", "disk");
    Arena late = Arena.ofShared();
    assertThatThrownBy(() -> scope.own(late)).hasMessageContaining("btl/sm has closed");
    assertThat(List.of(first, late)).noneMatch(arena -> arena.scope().isAlive());
  }

  @Test
  void aPoolReusesItemsUnlessGuardedAndThenPoisonsThemAndNamesEachMisuse() {
    Pool<int[]> plain =
        new Pool<>("cells of btl/sm", false, () -> new int[1], cell -> cell[0] = -1);
    int[] reused = plain.take();
    plain.release(reused);
    assertThat(plain.take()).isSameAs(reused).containsExactly(0);

    Pool<int[]> guarded =
        new Pool<>("cells of btl/sm", true, () -> new int[1], cell -> cell[0] = -1);
    int[] cell = guarded.take();
    guarded.checkLive(cell);
    guarded.release(cell);
    assertThat(cell).containsExactly(-1);
    assertThat(guarded.take()).isNotSameAs(cell);
    assertThatThrownBy(() -> guarded.checkLive(cell))
        .hasMessageContainingAll("btl/sm", "after its release");
    assertThatThrownBy(() -> guarded.release(cell))
        .hasMessageContainingAll("btl/sm", "released twice");
    assertThatThrownBy(guarded::close).hasMessageContainingAll("btl/sm", "leaked 1 item");
  }
}
