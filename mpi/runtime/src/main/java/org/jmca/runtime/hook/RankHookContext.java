package org.jmca.runtime.hook;

import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jmca.base.Context;
import org.jmca.base.Identity;
import org.jmca.runtime.control.ControlChannel;
import org.jmca.runtime.control.Handlers;
import org.jmca.runtime.control.Topic;
import org.jmca.runtime.ending.JobEnding;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.runtime.route.Card;
import org.jmca.spi.RankView;
import org.jmca.spi.hook.Figures;
import org.jmca.spi.hook.HookContext;
import org.jmca.spi.hook.WaitView;
import org.jmca.spi.ptl.JobInfo;

/** The context of one hook's module, with the requests that the module serves. */
public final class RankHookContext extends HookContext {
  /** What all hooks of a rank are given. */
  public record Shared(
      JobInfo job,
      RankView rank,
      WaitView waits,
      Figures figures,
      ControlChannel control,
      ProgressEngine progress,
      JobEnding ending) {}

  /** A request to the hook with that name and wire version. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  record Envelope(String hook, String type, byte[] request) {}

  static final Topic<Envelope, byte[]> TOPIC = new Topic<>("hook", Envelope.class, byte[].class);

  private final Shared shared;
  private final Handlers handlers = new Handlers();
  private volatile String protocol = "";

  RankHookContext(Context base, Shared shared) {
    super(base);
    this.shared = shared;
  }

  /** Once its module has been selected: what it is called in requests. */
  String name(Identity hook) {
    protocol = Card.protocol(hook);
    return protocol;
  }

  Handlers handlers() {
    return handlers;
  }

  @Override
  public JobInfo job() {
    return shared.job();
  }

  @Override
  public RankView rank() {
    return shared.rank();
  }

  @Override
  public WaitView waits() {
    return shared.waits();
  }

  @Override
  public Figures figures() {
    return shared.figures();
  }

  @Override
  public <Q extends Record, A extends Record> void serve(
      Class<Q> request, Class<A> answer, Function<Q, A> handler) {
    handlers.on(topicOf(request, answer), handler::apply);
  }

  @Override
  public <A extends Record> List<Answer<A>> ask(
      List<Integer> ranks, Record request, Class<A> answer, Duration limit) {
    return ask(ranks, topicOf(request.getClass(), answer), request, limit);
  }

  @Override
  public void endJob(int status, String report) {
    // With the lock, a waiting thread cannot throw, and be blamed, before the report is in.
    shared.progress().runFirst(() -> shared.ending().abort(status, report));
  }

  private static <Q, A> Topic<Q, A> topicOf(Class<Q> request, Class<A> answer) {
    return new Topic<>(request.getSimpleName(), request, answer);
  }

  private <Q, A> List<Answer<A>> ask(
      List<Integer> ranks, Topic<Q, A> topic, Record request, Duration limit) {
    Envelope envelope =
        new Envelope(protocol, topic.name(), topic.encode(topic.request().cast(request)));
    return shared.control().ask(ranks, TOPIC, _ -> envelope, limit).stream()
        .map(topic::decode)
        .map(reply -> new Answer<>(reply.rank(), reply.answer(), reply.refusal()))
        .toList();
  }
}
