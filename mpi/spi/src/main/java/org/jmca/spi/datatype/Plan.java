package org.jmca.spi.datatype;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where one element's bytes lie, as a flat table of steps. A step repeats either a run of bytes or,
 * where flattening would multiply the table, another plan.
 */
final class Plan {
  /** A plan that occurs once is copied into its parent up to this many steps. */
  private static final int INLINE_STEPS = 64;

  /**
   * {@code count} pieces of {@code length} data bytes, {@code stride} apart from {@code offset} on.
   * Each is one run, or laid out by {@code inner}. The first is at {@code position} when packed.
   */
  record Step(
      long position, long offset, long count, long stride, long length, @Nullable Plan inner) {
    boolean isSingleRun() {
      return count == 1 && inner == null;
    }
  }

  final Step[] steps;
  final long size;

  /** Whether every step is a single run, as in a struct of plain fields. */
  final boolean isFields;

  /** Whether each byte lies beyond the one that is packed before it. */
  final boolean ascends;

  // The offset of the first byte and the end of the last, if it ascends.
  private final long start;
  private final long end;

  private Plan(Step[] steps, long size) {
    this.steps = steps;
    this.size = size;
    boolean fields = true;
    boolean rising = true;
    long first = Long.MAX_VALUE;
    long reached = Long.MIN_VALUE;
    for (Step step : steps) {
      fields &= step.isSingleRun();
      Plan inner = step.inner;
      long from = step.offset + (inner == null ? 0 : inner.start);
      long to = step.offset + (inner == null ? step.length : inner.end);
      rising &= inner == null || inner.ascends;
      rising &= from >= reached && (step.count == 1 || step.stride >= to - from);
      first = Math.min(first, from);
      reached = to + (step.count - 1) * step.stride;
    }
    this.isFields = fields;
    this.ascends = rising;
    this.start = first;
    this.end = reached;
  }

  static Plan run(long length) {
    Builder builder = new Builder();
    builder.append(0, 1, 0, length, null);
    return builder.build();
  }

  /** The index of the step that holds a byte of the packed element. */
  int stepAt(long position) {
    int low = 0;
    int high = position == 0 ? 0 : steps.length - 1;
    while (low < high) {
      int middle = (low + high + 1) >>> 1;
      if (steps[middle].position <= position) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  /** Joins what touches and folds what repeats. The caller has ruled out overflow. */
  static final class Builder {
    private final List<Step> steps = new ArrayList<>();
    private long size;

    /** Adds {@code count} copies of a plan, {@code stride} apart from {@code offset} on. */
    void add(long offset, long count, long stride, Plan plan) {
      if (count == 0 || plan.size == 0) {
        return;
      }
      Step only = plan.steps.length == 1 ? plan.steps[0] : null;
      if (count == 1 && plan.steps.length <= INLINE_STEPS) {
        for (Step step : plan.steps) {
          append(offset + step.offset, step.count, step.stride, step.length, step.inner);
        }
      } else if (only != null && only.count == 1) {
        append(offset + only.offset, count, stride, only.length, only.inner);
      } else if (only != null && only.count * only.stride == stride) {
        append(offset + only.offset, count * only.count, only.stride, only.length, only.inner);
      } else {
        append(offset, count, stride, plan.size, plan);
      }
    }

    Plan build() {
      return new Plan(steps.toArray(new Step[0]), size);
    }

    private void append(long offset, long count, long stride, long length, @Nullable Plan inner) {
      Step next =
          inner == null && stride == length
              ? new Step(size, offset, 1, 0, count * length, null)
              : new Step(size, offset, count, stride, length, inner);
      size += count * length;
      Step joined = steps.isEmpty() ? null : join(steps.getLast(), next);
      if (joined == null) {
        steps.add(next);
      } else {
        steps.set(steps.size() - 1, joined);
      }
    }

    private static @Nullable Step join(Step last, Step next) {
      if (last.isSingleRun() && next.isSingleRun() && last.offset + last.length == next.offset) {
        return new Step(last.position, last.offset, 1, 0, last.length + next.length, null);
      }
      long stride = last.count == 1 ? next.offset - last.offset : last.stride;
      boolean continues =
          last.length == next.length
              && last.inner == next.inner
              && last.offset + last.count * stride == next.offset
              && (next.count == 1 || next.stride == stride);
      return continues
          ? new Step(
              last.position, last.offset, last.count + next.count, stride, last.length, last.inner)
          : null;
    }
  }
}
