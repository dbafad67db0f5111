package org.jmca.junit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import mpi.Comm;
import mpi.Intracomm;
import mpi.Session;
import org.jmca.base.container.Container;
import org.jmca.base.container.ParamSources;
import org.jmca.runtime.Rank;
import org.jmca.runtime.threads.RankPlacement;
import org.jmca.runtime.threads.ThreadJob;
import org.jmca.runtime.threads.ThreadRank;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;

/** One test: in place of JUnit's call of the method, it calls it on every rank of a job. */
final class JobInvocation
    implements TestTemplateInvocationContext, ParameterResolver, InvocationInterceptor {
  private static final Set<Class<?>> PER_RANK =
      Set.of(Intracomm.class, Comm.class, Session.class, Rank.class);

  private final List<RankPlacement> placements;
  private final Duration limit;

  JobInvocation(List<RankPlacement> placements, int timeoutSeconds) {
    this.placements = placements;
    this.limit = Duration.ofSeconds(timeoutSeconds);
  }

  @Override
  public String getDisplayName(int invocationIndex) {
    return placements.size() + (placements.size() == 1 ? " rank" : " ranks");
  }

  @Override
  public List<Extension> getAdditionalExtensions() {
    return List.of(this);
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return PER_RANK.contains(parameter.getParameter().getType())
        && parameter.getDeclaringExecutable().equals(context.getTestMethod().orElse(null));
  }

  /** Each rank fills in its own. */
  @Override
  public @Nullable Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return null;
  }

  @Override
  public void interceptTestTemplateMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws IOException {
    invocation.skip();
    call.getExecutable().setAccessible(true);
    ThreadJob job = new ThreadJob(sharedContainer(context), ParamSources.ofProcess(), placements);
    Verdict.check(job.run(rank -> runOn(rank, call), isDebugged() ? null : limit));
  }

  private static void runOn(ThreadRank thread, ReflectiveInvocationContext<Method> call)
      throws Throwable {
    Rank rank = thread.startRank();
    Session session = thread.own(Session.over(rank, rank::close));
    Class<?>[] types = call.getExecutable().getParameterTypes();
    Object[] arguments = call.getArguments().toArray();
    for (int at = 0; at < types.length; at++) {
      if (types[at] == Session.class) {
        arguments[at] = session;
      } else if (types[at] == Rank.class) {
        arguments[at] = rank;
      } else if (PER_RANK.contains(types[at])) {
        arguments[at] = session.world();
      }
    }
    try {
      call.getExecutable().invoke(call.getTarget().orElse(null), arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
    session.close();
  }

  /** Booting one takes far longer than a job, so all tests share it. JUnit closes it. */
  private static Container sharedContainer(ExtensionContext context) {
    return context
        .getRoot()
        .getStore(ExtensionContext.Namespace.create(JobInvocation.class))
        .getOrComputeIfAbsent(Container.class, _ -> boot(), Container.class);
  }

  private static Container boot() {
    try {
      return ThreadJob.newContainer(ParamSources.ofProcess());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isDebugged() {
    return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .anyMatch(flag -> flag.startsWith("-agentlib:jdwp") || flag.startsWith("-Xrunjdwp"));
  }
}
