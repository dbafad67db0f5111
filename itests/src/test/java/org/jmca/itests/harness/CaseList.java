package org.jmca.itests.harness;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** The cases that a command's arguments name: how many to skip, and then the suites. */
public final class CaseList {
  private CaseList() {}

  /** For a main method with no MPI on its class path. Each case gets a fixture of its own. */
  public static void run(String[] args, Callable<? extends AutoCloseable> fixtures)
      throws Exception {
    System.out.println(CaseResults.STARTED);
    for (Method method : of(args)) {
      method.setAccessible(true);
      try (AutoCloseable fixture = fixtures.call()) {
        try {
          method.invoke(null, fixture);
        } catch (InvocationTargetException e) {
          e.getCause().printStackTrace();
          System.exit(1);
        }
      }
      System.out.println(nameOf(method));
    }
  }

  static List<Method> of(String[] args) throws ClassNotFoundException {
    List<Method> cases = new ArrayList<>();
    for (String suite : List.of(args).subList(1, args.length)) {
      casesOf(Class.forName(suite)).forEach(cases::add);
    }
    return cases.subList(Integer.parseInt(args[0]), cases.size());
  }

  static String nameOf(Method method) {
    return method.getDeclaringClass().getSimpleName() + "." + method.getName();
  }

  /** By name. */
  public static Stream<Method> casesOf(Class<?> suite) {
    return Stream.of(suite.getDeclaredMethods())
        .filter(method -> !Modifier.isPrivate(method.getModifiers()) && !method.isSynthetic())
        .sorted(Comparator.comparing(Method::getName));
  }
}
