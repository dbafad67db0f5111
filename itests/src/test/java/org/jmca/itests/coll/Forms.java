package org.jmca.itests.coll;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mpi.Comm;
import mpi.MPIException;
import mpi.Prequest;
import mpi.Request;

/** Calls a collective by name in each of its forms, so that a case describes it once. */
enum Forms {
  BLOCKING,
  /** With the overload that old programs use, where the buffers allow. */
  NON_BLOCKING,
  PERSISTENT;

  void call(Comm comm, String function, Object... args) throws MPIException {
    switch (this) {
      case BLOCKING -> invoke(comm, function, args);
      case NON_BLOCKING -> {
        String name = "i" + Character.toUpperCase(function.charAt(0)) + function.substring(1);
        ((Request) invoke(comm, name, args)).waitFor();
      }
      case PERSISTENT -> {
        try (Prequest request = (Prequest) invoke(comm, function + "Init", args)) {
          request.start();
          request.waitFor();
        }
      }
    }
  }

  /** Chooses the overload as the compiler would: the one with the narrowest parameters. */
  private static Object invoke(Comm comm, String name, Object[] args) throws MPIException {
    Method method =
        Stream.of(comm.getClass().getMethods())
            .filter(candidate -> candidate.getName().equals(name) && takes(candidate, args))
            .min(Comparator.comparingLong(Forms::wideParameters))
            .orElseThrow(() -> new AssertionError("no " + name + Arrays.toString(args)));
    try {
      return method.invoke(comm, args);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof MPIException error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException unchecked
          ? unchecked
          : new IllegalStateException(e);
    } catch (IllegalAccessException e) {
      throw new LinkageError(name + " is not public", e);
    }
  }

  private static boolean takes(Method method, Object[] args) {
    Class<?>[] types = method.getParameterTypes();
    return types.length == args.length
        && IntStream.range(0, args.length)
            .allMatch(
                i ->
                    types[i].isPrimitive()
                        ? args[i] instanceof Integer
                        : args[i] == null || types[i].isInstance(args[i]));
  }

  private static long wideParameters(Method method) {
    return Stream.of(method.getParameterTypes())
        .filter(type -> type == Object.class || type == long.class)
        .count();
  }
}
