package org.jmca.benchmarks.work;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.DoubleBuffer;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** What every measure needs: buffers with known contents, a clock, and checks of what arrived. */
final class Bench {
  private final Intracomm world;
  private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private DoubleBuffer out = DoubleBuffer.allocate(0);
  private DoubleBuffer in = DoubleBuffer.allocate(0);
  private boolean direct;
  private double seconds;
  private long garbage;

  Bench(Intracomm world) {
    this.world = world;
  }

  static double value(int owner, int index) {
    return owner + index % 1000 + 1;
  }

  void useDirectBuffers(boolean useDirect) {
    direct = useDirect;
  }

  /** A {@code double[]} or a direct buffer. */
  Object out() {
    return direct ? out : out.array();
  }

  Object in() {
    return direct ? in : in.array();
  }

  /** Fills buffers of this many elements, and starts the clock. */
  void begin(int length) throws MPIException {
    if (length != out.capacity() || direct != out.isDirect()) {
      out = direct ? MPI.newDoubleBuffer(length) : DoubleBuffer.allocate(length);
      in = direct ? MPI.newDoubleBuffer(length) : DoubleBuffer.allocate(length);
    }
    int rank = world.getRank();
    for (int i = 0; i < length; i++) {
      out.put(i, value(rank, i));
      in.put(i, 0);
    }
    world.barrier();
    garbage = threads.getCurrentThreadAllocatedBytes();
    seconds = MPI.wtime();
  }

  void end() throws MPIException {
    world.barrier();
    seconds = MPI.wtime() - seconds;
    garbage = threads.getCurrentThreadAllocatedBytes() - garbage;
  }

  double seconds() {
    return seconds;
  }

  long garbage() {
    return garbage;
  }

  void expect(int index, double wanted) {
    check(index, in.get(index), wanted);
  }

  /** Checks that {@code count} elements came from {@code source} onwards in the owner's buffer. */
  void expectFrom(int owner, int first, int source, int count) {
    for (int i = 0; i < count; i++) {
      expect(first + i, value(owner, source + i));
    }
  }

  static void check(int index, double found, double wanted) {
    if (found != wanted) {
      throw new IllegalStateException("element " + index + " is " + found + ", not " + wanted);
    }
  }
}
