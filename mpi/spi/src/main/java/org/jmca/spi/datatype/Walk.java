package org.jmca.spi.datatype;

import org.jmca.spi.datatype.Plan.Step;

/**
 * A pass over a range of the packed stream. It keeps no stack: when it has finished an inner plan
 * it finds its place again from the top, so it allocates nothing and nesting has no limit.
 */
enum Walk {
  /** From the typed memory to the stream's memory. */
  PACK,
  /** From the stream's memory to the typed memory. */
  UNPACK,
  /** Reports each run, in order, to the {@link TypeMap.RunVisitor} given as the stream. */
  VISIT;

  /** Elements whose fields are copied one field at a time; few enough to stay in the cache. */
  private static final int BATCH = 128;

  /** Handles {@code bytes} from {@code position} on; the first of them is at {@code streamAt}. */
  void over(
      TypeMap type,
      Object base,
      long offset,
      long position,
      Object stream,
      long streamAt,
      long bytes) {
    long done = 0;
    while (done < bytes) {
      done += descend(type, base, offset, position + done, stream, streamAt + done, bytes - done);
    }
  }

  /** Goes on until the range or the repeats of the innermost plan end. Returns the bytes done. */
  private long descend(
      TypeMap type,
      Object base,
      long offset,
      long position,
      Object stream,
      long streamAt,
      long bytes) {
    Plan plan = type.plan;
    long stride = type.extent();
    long origin = offset + position / plan.size * stride;
    long skip = position % plan.size;
    long end = bytes;
    long done = 0;
    while (done < end) {
      if (skip == 0 && plan.isFields && end - done >= 2 * plan.size && isCopyOrRun(plan)) {
        long count = (end - done) / plan.size;
        count = plan.steps.length == 1 ? count : Math.min(count, BATCH);
        for (Step field : plan.steps) {
          long at = streamAt + done + field.position();
          runs(base, origin + field.offset(), stride, stream, at, plan.size, field.length(), count);
        }
        origin += count * stride;
        done += count * plan.size;
        continue;
      }
      Plan inner = null;
      for (int i = plan.stepAt(skip); inner == null && done < end && i < plan.steps.length; i++) {
        Step step = plan.steps[i];
        long within = skip - step.position();
        long wanted = Math.min(end - done, step.count() * step.length() - within);
        inner = step.inner();
        if (inner == null) {
          slice(step, base, origin + step.offset(), within, stream, streamAt + done, wanted);
          done += wanted;
          skip += wanted;
        } else {
          stride = step.stride();
          origin += step.offset() + within / inner.size * stride;
          skip = within % inner.size;
          end = done + wanted;
        }
      }
      if (inner == null) {
        origin += stride;
        skip = 0;
      } else {
        plan = inner;
      }
    }
    return done;
  }

  /** Going field by field changes the order, which only a visitor can see. */
  private boolean isCopyOrRun(Plan plan) {
    return this != VISIT || plan.steps.length == 1;
  }

  /**
   * Handles some bytes of a step of runs: the rest of one run, whole runs, the start of another.
   */
  private void slice(
      Step step, Object base, long first, long skip, Object stream, long streamAt, long bytes) {
    if (step.count() == 1) {
      runs(base, first + skip, 0, stream, streamAt, 0, bytes, 1);
      return;
    }
    long length = step.length();
    long at = first + skip / length * step.stride();
    long into = skip % length;
    long done = 0;
    if (into != 0) {
      done = Math.min(bytes, length - into);
      runs(base, at + into, 0, stream, streamAt, 0, done, 1);
      at += step.stride();
    }
    long whole = (bytes - done) / length;
    runs(base, at, step.stride(), stream, streamAt + done, length, length, whole);
    done += whole * length;
    if (done < bytes) {
      runs(base, at + whole * step.stride(), 0, stream, streamAt + done, 0, bytes - done, 1);
    }
  }

  private void runs(
      Object base,
      long at,
      long stride,
      Object stream,
      long streamAt,
      long streamStride,
      long length,
      long count) {
    if (this == PACK) {
      Strided.copy(base, at, stride, stream, streamAt, streamStride, length, count);
    } else if (this == UNPACK) {
      Strided.copy(stream, streamAt, streamStride, base, at, stride, length, count);
    } else {
      for (long i = 0; i < count; i++) {
        ((TypeMap.RunVisitor) stream).run(at + i * stride, length);
      }
    }
  }
}
