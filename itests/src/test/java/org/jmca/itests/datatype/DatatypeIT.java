package org.jmca.itests.datatype;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.assertj.core.api.Assertions;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.junit.jupiter.api.Test;

/** Runs every case of this package in one job of two processes. */
class DatatypeIT {
  @Test
  void everyCasePasses() throws URISyntaxException {
    Path assertj =
        Path.of(Assertions.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    String classPath = Distribution.TEST_CLASSES + File.pathSeparator + assertj;

    List<String> passed =
        Launch.jmca("run", "-n", 2, "-cp", classPath, Program.class.getName())
            .run()
            .assertClean()
            .lines();

    assertThat(passed).isNotEmpty().isEqualTo(Program.cases().map(Method::getName).toList());
  }

  static void fails(int errorClass, String words, ThrowingCallable call) {
    assertThatThrownBy(call)
        .hasMessageContaining(words)
        .isInstanceOfSatisfying(
            MPIException.class, e -> assertThat(e.getErrorClass()).isEqualTo(errorClass));
  }

  public static final class Program {
    private Program() {}

    public static void main(String[] args) throws Exception {
      assertThat(MPI.INT.isNull()).isTrue();
      assertThatThrownBy(MPI.INT::getSize).hasMessageContaining("not initialized");
      assertThatThrownBy(Info::new).hasMessageContaining("not initialized");
      MPI.Init(args);
      Intracomm world = MPI.COMM_WORLD;
      world.setErrhandler(MPI.ERRORS_RETURN);
      for (Method method : cases().toList()) {
        method.invoke(null, method.getParameterCount() == 0 ? new Object[0] : new Object[] {world});
        world.barrier();
        if (world.getRank() == 0) {
          System.out.println(method.getName());
        }
      }
      MPI.Finalize();
      assertThatThrownBy(MPI.INT::dup).hasMessageContaining("finalized");
    }

    static Stream<Method> cases() {
      return Stream.of(BufferCases.class, TypeCases.class, HandleCases.class, OpCases.class)
          .flatMap(type -> Stream.of(type.getDeclaredMethods()))
          .filter(method -> !Modifier.isPrivate(method.getModifiers()))
          .sorted(Comparator.comparing(Method::getName));
    }
  }
}
