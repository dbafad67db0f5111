package mpi;

import org.jspecify.annotations.Nullable;

/** A number of elements that may be too large for an int. */
@SuppressWarnings("ComparableType") // as in Open MPI's bindings
public final class Count implements Comparable<Object> {
  private long count;

  /** Holds the given number. */
  public Count(long count) {
    this.count = count;
  }

  /** The number. */
  public long getCount() {
    return count;
  }

  /** Changes the number. */
  public void setCount(long count) {
    this.count = count;
  }

  /**
   * Orders counts by their numbers.
   *
   * @throws ClassCastException if the argument is no count
   */
  @Override
  public int compareTo(Object obj) {
    return Long.compare(count, ((Count) obj).count);
  }

  @Override
  public boolean equals(@Nullable Object obj) {
    return obj instanceof Count other && count == other.count;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(count);
  }

  @Override
  public String toString() {
    return Long.toString(count);
  }
}
