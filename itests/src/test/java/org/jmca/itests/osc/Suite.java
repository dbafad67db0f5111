package org.jmca.itests.osc;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import mpi.Intracomm;
import mpi.MPI;
import org.jmca.itests.osc.Exposed.Kind;

/** Every case on every flavour of window. The argument names the component of allocated ones. */
public final class Suite {
  private Suite() {}

  public static void main(String[] args) throws Exception {
    MPI.InitThread(args, MPI.THREAD_MULTIPLE);
    run(MPI.COMM_WORLD, args[0]);
    if (MPI.COMM_WORLD.getRank() == 0) {
      System.out.println("passed " + cases().size());
    }
    MPI.Finalize();
  }

  static void run(Intracomm world, String allocator) throws Exception {
    for (Kind kind : Kind.values()) {
      if (kind == Kind.SHARED && !allocator.equals("sm")) {
        continue;
      }
      String component = kind == Kind.ALLOCATED || kind == Kind.SHARED ? allocator : "pt2pt";
      for (Method method : cases()) {
        // Not closed after a failure, which would wait for the other ranks.
        Exposed window = new Exposed(world, kind);
        assertThat(window.win.getInfo().get("osc")).isEqualTo(component);
        try {
          method.invoke(null, window);
        } catch (InvocationTargetException failed) {
          throw new AssertionError(method.getName() + " on " + kind, failed.getCause());
        }
        window.close();
      }
    }
  }

  static List<Method> cases() {
    return Stream.of(EpochCases.class, AtomicCases.class, MistakeCases.class, ModelCase.class)
        .flatMap(type -> Stream.of(type.getDeclaredMethods()))
        .filter(method -> !Modifier.isPrivate(method.getModifiers()))
        .sorted(Comparator.comparing(Method::getName))
        .toList();
  }
}
