package mpi;

import java.util.ArrayList;
import java.util.List;
import java.util.Spliterator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The source of {@link RankPool#stream}. */
final class ResultsAsTheyCome<R extends @Nullable Object> implements Spliterator<R> {
  private final PoolMap<?, R> map;
  private final List<R> batch = new ArrayList<>();
  private int next;
  private boolean more = true;

  ResultsAsTheyCome(PoolMap<?, R> map) {
    this.map = map;
  }

  @Override
  public boolean tryAdvance(Consumer<? super R> action) {
    if (next == batch.size() && more) {
      batch.clear();
      next = 0;
      more = map.advance((_, result) -> batch.add(result));
      map.rest();
    }
    if (next == batch.size()) {
      return false;
    }
    action.accept(batch.get(next++));
    return true;
  }

  @Override
  public @Nullable Spliterator<R> trySplit() {
    return null;
  }

  @Override
  public long estimateSize() {
    return Long.MAX_VALUE;
  }

  @Override
  public int characteristics() {
    return 0;
  }
}
