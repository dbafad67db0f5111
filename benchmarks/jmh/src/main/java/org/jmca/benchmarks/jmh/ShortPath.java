package org.jmca.benchmarks.jmh;

import java.util.concurrent.TimeUnit;
import mpi.MPIException;
import org.jmca.benchmarks.jmh.Batches.Call;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Calls on 8 bytes between two processes. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(Batches.CALLS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class ShortPath {
  @Param({"false", "true"})
  public boolean direct;

  private Batches batches;

  @Setup
  public void makeBuffers() throws MPIException {
    batches = new Batches(direct);
  }

  @Benchmark
  public void roundTrip() throws MPIException {
    batches.lead(Call.ROUND_TRIP);
  }

  /** A wildcard needs a request, so this shows what the short path saves. */
  @Benchmark
  public void roundTripFromAnySource() throws MPIException {
    batches.lead(Call.ROUND_TRIP_FROM_ANY);
  }

  @Benchmark
  public void stream() throws MPIException {
    batches.lead(Call.STREAM);
  }

  @Benchmark
  public void barrier() throws MPIException {
    batches.lead(Call.BARRIER);
  }

  @Benchmark
  public void allReduce() throws MPIException {
    batches.lead(Call.ALL_REDUCE);
  }
}
