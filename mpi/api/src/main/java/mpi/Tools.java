package mpi;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jmca.base.CounterInfo;
import org.jmca.base.McaException;
import org.jmca.base.ParamInfo;
import org.jmca.runtime.Rank;
import org.jmca.runtime.control.ControlException;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;

/**
 * One rank's parameters and counters, as MPI_T offers them to C.
 *
 * <p>Any thread may use it while its session is open. An unknown name or a refused value throws
 * {@code ERR_ARG} with the reason; no error handler sees it.
 */
public final class Tools {
  /**
   * A parameter at one moment.
   *
   * @param type such as {@code int} or {@code bool}
   * @param source where the value came from
   * @param choices the values that it can have, if they can be listed
   * @param level from 1, for every user, to 9, for a component's developers
   * @param settable whether it can be written while the job runs
   */
  public record Parameter(
      String name,
      String framework,
      String component,
      String type,
      String value,
      String defaultValue,
      String source,
      List<String> choices,
      int level,
      boolean settable,
      String help) {}

  /**
   * A counter at one moment.
   *
   * @param gauge whether it is a level that rises and falls, and not a running total
   */
  public record Counter(
      String name, String framework, String component, long value, boolean gauge, String help) {}

  private final Session session;

  private Tools(Session session) {
    this.session = session;
  }

  /** Those of the rank that {@link MPI#Init} starts. */
  public static Tools ofWorld() {
    return of(MPI.COMM_WORLD.session);
  }

  /** Those of a session's rank. */
  public static Tools of(Session session) {
    return new Tools(Objects.requireNonNull(session, "session"));
  }

  /** Every parameter of the library and its open components, by name. */
  public List<Parameter> parameters() throws MPIException {
    return ask(
        rank ->
            rank.mca().params().stream()
                .map(Tools::parameterOf)
                .sorted(Comparator.comparing(Parameter::name))
                .toList());
  }

  /** The parameter with a name or a synonym. */
  public Parameter parameter(String name) throws MPIException {
    return ask(
        rank ->
            rank.mca().params().stream()
                .filter(param -> param.name().equals(name) || param.synonyms().contains(name))
                .map(Tools::parameterOf)
                .findFirst()
                .orElseThrow(() -> unknown("parameter", name)));
  }

  /** A parameter's value. */
  public String get(String name) throws MPIException {
    return parameter(name).value();
  }

  /**
   * Writes a parameter on this rank alone. The members of a communicator must have the same coll
   * parameters when they first use it.
   */
  public void set(String name, String value) throws MPIException {
    ask(rank -> rank.mca().prepareWrite(name, value)).run();
  }

  /**
   * Writes a parameter on every rank of the job or on none, as {@code jmca ctl set} does. One rank
   * calls it, and the others need not be in a call. It also reaches communicators that are in use.
   */
  public void setEverywhere(String name, String value) throws MPIException {
    ask(rank -> rank.swaps().set(name, value));
  }

  /** Every counter, by name. */
  public List<Counter> counters() throws MPIException {
    return ask(
        rank ->
            rank.mca().counters().stream()
                .map(Tools::counterOf)
                .sorted(Comparator.comparing(Counter::name))
                .toList());
  }

  /** A counter's value. */
  public long read(String name) throws MPIException {
    return ask(
        rank ->
            rank.mca().counters().stream()
                .filter(counter -> counter.name().equals(name))
                .findFirst()
                .orElseThrow(() -> unknown("counter", name))
                .value());
  }

  private <R> R ask(Function<Rank, R> question) throws MPIException {
    session.check();
    try {
      return question.apply(session.rank());
    } catch (McaException | ControlException refusal) {
      throw new MPIException(new MpiError(ErrorClass.ARG, String.valueOf(refusal.getMessage())));
    } catch (MpiError e) {
      throw new MPIException(e);
    }
  }

  private static MpiError unknown(String kind, String name) {
    return new MpiError(ErrorClass.ARG, "there is no " + kind + " " + name);
  }

  private static Parameter parameterOf(ParamInfo param) {
    return new Parameter(
        param.name(),
        param.framework(),
        param.component(),
        param.type(),
        param.value(),
        param.defaultValue(),
        param.source(),
        List.copyOf(param.enumerators().keySet()),
        param.level(),
        param.settable(),
        param.help());
  }

  private static Counter counterOf(CounterInfo info) {
    return new Counter(
        info.name(), info.framework(), info.component(), info.value(), info.gauge(), info.help());
  }
}
