package org.jmca.spi.hook;

import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jmca.base.Context;
import org.jmca.base.ForwardingContext;
import org.jmca.spi.RankView;
import org.jmca.spi.ptl.JobInfo;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * What a hook is queried with. Its requests and answers are records of {@code int}, {@code long},
 * {@code boolean}, {@code String}, {@code byte[]}, enums, such records, and lists, sets and maps of
 * these, with no null among them. No method may be called under the rank's lock.
 */
@ProviderType
public abstract class HookContext extends ForwardingContext {
  /**
   * What one rank has made of a request.
   *
   * @param refusal why there is no value, or null if there is one
   */
  public record Answer<A>(int rank, @Nullable A value, @Nullable String refusal) {}

  protected HookContext(Context base) {
    super(base);
  }

  public abstract JobInfo job();

  public abstract RankView rank();

  public abstract WaitView waits();

  public abstract Figures figures();

  /** In the query: has this module answer the requests of a type. What it throws is a refusal. */
  public abstract <Q extends Record, A extends Record> void serve(
      Class<Q> request, Class<A> answer, Function<Q, A> handler);

  /**
   * Asks this hook on some ranks of the job, which may include this one, and returns their answers
   * in the same order. A rank that lacks the hook, or is silent for the limit, counts as refusing.
   */
  public abstract <A extends Record> List<Answer<A>> ask(
      List<Integer> ranks, Record request, Class<A> answer, Duration limit);

  /**
   * Ends the whole job. It returns only if the rank does not own its JVM.
   *
   * @param report the rest of a sentence that starts with the rank's name
   */
  public abstract void endJob(int status, String report);
}
