package org.jmca.base.param;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jmca.base.Param;
import org.jmca.base.ParamInfo;
import org.jmca.base.Scope;
import org.jmca.base.Setting;
import org.jspecify.annotations.Nullable;

/**
 * One owner's view of a parameter. Two versions of a component each have their own, because a value
 * may be an object of the version's own bundle.
 */
public final class Slot<T> implements Setting<T> {
  private final Param<T> param;
  private final Prefix prefix;
  private final List<String> names;
  private final Set<Runnable> listeners = new LinkedHashSet<>();
  private volatile T value;
  private volatile @Nullable Assignment assignment;

  Slot(Param<T> param, Prefix prefix, List<String> names, @Nullable Assignment assignment) {
    this.param = param;
    this.prefix = prefix;
    this.names = names;
    this.value = Assignments.parse(param, assignment);
    this.assignment = assignment;
  }

  @Override
  public T get() {
    return value;
  }

  @Override
  public String name() {
    return names.getFirst();
  }

  @Override
  public String source() {
    Assignment set = assignment;
    return set == null ? "default" : set.source();
  }

  @Override
  public boolean isDefault() {
    return assignment == null;
  }

  /** Whether the value was meant for native Open MPI as much as for us. */
  public boolean isFromNative() {
    return isOfKind(Assignment.Kind.NATIVE);
  }

  /** Whether its author may have had Open MPI in mind, and not this job. */
  public boolean isFromSite() {
    return isFromNative() || isOfKind(Assignment.Kind.FILE) || isLocked();
  }

  boolean isLocked() {
    return isOfKind(Assignment.Kind.LOCKED);
  }

  private boolean isOfKind(Assignment.Kind kind) {
    Assignment set = assignment;
    return set != null && set.kind() == kind;
  }

  public Param<T> param() {
    return param;
  }

  /** Calls the listener after each write, until the scope closes. */
  public void listen(Scope scope, Consumer<? super T> listener) {
    Runnable call =
        () -> {
          if (scope.isOpen()) {
            listener.accept(value);
          }
        };
    synchronized (listeners) {
      listeners.add(call);
    }
    scope.onClose(
        () -> {
          synchronized (listeners) {
            listeners.remove(call);
          }
        });
  }

  /** Takes the value, and returns the listeners to tell of it. */
  List<Runnable> assign(@Nullable Assignment write) {
    value = Assignments.parse(param, write);
    assignment = write;
    synchronized (listeners) {
      return new ArrayList<>(listeners);
    }
  }

  List<String> names() {
    return names;
  }

  ParamInfo info() {

    // A global parameter is listed under its own first word, whoever has read it.
    boolean own = !param.isGlobal() || name().startsWith(prefix.spellings().getFirst());
    return new ParamInfo(
        name(),
        own ? prefix.framework() : name().split("_", 2)[0],
        own ? prefix.component() : "base",
        param.typeName(),
        param.format(value),
        source(),
        param.defaultText(),
        param.level(),
        param.isSettable() && !isLocked(),
        param.help(),
        param.enumerators(),
        List.copyOf(names.subList(1, names.size())));
  }
}
