package org.jmca.itests.osc;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import mpi.Intracomm;
import mpi.MPI;
import org.jmca.itests.harness.CaseList;
import org.jmca.itests.osc.Exposed.Kind;

/**
 * Every case on every flavour of window. The first argument names the component of allocated ones,
 * and any others the flavours to keep to.
 */
public final class Suite {
  private Suite() {}

  public static void main(String[] args) throws Exception {
    MPI.InitThread(args, MPI.THREAD_MULTIPLE);
    int passed = run(MPI.COMM_WORLD, args[0], Arrays.copyOfRange(args, 1, args.length));
    if (MPI.COMM_WORLD.getRank() == 0) {
      System.out.println("passed " + passed);
    }
    MPI.Finalize();
  }

  /** Returns how many cases it has run. */
  static int run(Intracomm world, String allocator, String... only) throws Exception {
    int passed = 0;
    for (Kind kind :
        only.length == 0 ? List.of(Kind.values()) : Stream.of(only).map(Kind::valueOf).toList()) {
      if (kind == Kind.SHARED && !allocator.equals("sm")) {
        continue;
      }
      boolean isServed =
          kind == Kind.ALLOCATED
              || kind == Kind.SHARED
              || (kind == Kind.BUFFER && allocator.equals("rdma"));
      String component = isServed ? allocator : "pt2pt";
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
        passed++;
      }
    }
    return passed;
  }

  static List<Method> cases() {
    return Stream.of(EpochCases.class, AtomicCases.class, MistakeCases.class, ModelCase.class)
        .flatMap(CaseList::casesOf)
        .toList();
  }
}
