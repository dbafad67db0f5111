package org.jmca.support.launch;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What to tell of a program that was compiled against one package {@code mpi} and got the other.
 */
public final class WrongApi {
  /** The rest of a sentence that starts with the program. */
  public static final String NEEDS_MPJ =
      "is written for MPJ Express's API (mpiJava). Start it with --api mpj.";

  /** The same for the other direction. */
  public static final String NEEDS_OMPI =
      "is written for Open MPI's Java API. Start it with jmca run, and without --api mpj.";

  private static final String MPJ_METHOD = "mpi\\.\\w+\\.[A-Z]\\w*\\(";
  private static final String OMPI_METHOD =
      "mpi\\.(?:\\w+\\.(?:[a-z]\\w*|InitThread)\\(|Intracomm mpi\\.MPI\\.COMM_SELF)";

  private WrongApi() {}

  /** A sentence about the program, if the wrong API is why it threw; or else null. */
  public static @Nullable String explain(Throwable thrown) {
    Throwable cause = thrown instanceof LinkageError ? thrown : thrown.getCause();
    if (!(cause instanceof LinkageError) || cause.getMessage() == null) {
      return null;
    }
    String missing = cause.getMessage();
    String advice = null;
    if (has(missing, OMPI_METHOD + "|^mpi/(?:CartComm|GraphComm|UserFunction|Info|Win|File)$")) {
      advice = NEEDS_OMPI;
    } else if (has(
        missing,
        MPJ_METHOD
            + "|mpi\\.Datatype OBJECT'|^mpi/(?:Cartcomm|Graphcomm|User_function)$|^mpj(?:buf|dev)/")) {
      advice = NEEDS_MPJ;
    }
    // The same error with the right API is about something else.
    boolean hasMpj = ClassLoader.getSystemResource("mpi/User_function.class") != null;
    return advice == null || hasMpj == advice.equals(NEEDS_MPJ)
        ? null
        : "The program " + advice + " It needs " + missing;
  }

  private static boolean has(String text, String pattern) {
    return Pattern.compile(pattern).matcher(text).find();
  }
}
