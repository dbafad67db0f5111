package org.jmca.runtime.threads;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;

/** What each rank runs: its own copy of a main class, started as the java command would. */
final class Program implements ThreadJob.Body {
  private final ProgramClasses classes;
  private final String mainClass;
  private final IntFunction<List<String>> arguments;
  private final RankStreams streams;

  /** The function gives the arguments of each rank. */
  Program(
      ClassLoader source,
      String mainClass,
      IntFunction<List<String>> arguments,
      RankStreams streams,
      boolean onDaemons) {
    this.classes =
        new ProgramClasses(
            source,
            file -> {
              byte[] changed = ShutdownHooks.instrument(ExitCalls.redirect(file));
              return onDaemons ? InheritedDaemons.instrument(changed) : changed;
            });
    this.mainClass = mainClass;
    this.arguments = arguments;
    this.streams = streams;
  }

  @Override
  public void run(ThreadRank rank) throws Throwable {
    ClassLoader loader = new RankLoader(classes, rank);
    Thread.currentThread().setContextClassLoader(loader);
    streams.enter(rank.index());
    rank.inheritedDaemons().add(Thread.currentThread());
    Class<?> type = Class.forName(mainClass, false, loader);
    Method main = mainOf(type);
    main.setAccessible(true);
    Object[] given = {arguments.apply(rank.index()).toArray(String[]::new)};
    try {
      main.invoke(
          Modifier.isStatic(main.getModifiers()) ? null : instanceOf(type),
          Arrays.copyOf(given, main.getParameterCount()));
    } catch (InvocationTargetException e) {
      throw rank.mainThrew(Objects.requireNonNull(e.getCause()));
    }
    rank.mainHasReturned();
    RankThread.outlastOthers(rank);
  }

  /** One that takes arguments comes before one that takes none. It may be inherited. */
  private static Method mainOf(Class<?> type) throws NoSuchMethodException {
    List<Method> methods = new ArrayList<>();
    for (Class<?> each = type; each != null && each != Object.class; each = each.getSuperclass()) {
      methods.addAll(List.of(each.getDeclaredMethods()));
    }
    for (List<?> parameters : List.of(List.of(String[].class), List.of())) {
      for (Method method : methods) {
        if (method.getName().equals("main")
            && !Modifier.isPrivate(method.getModifiers())
            && List.of(method.getParameterTypes()).equals(parameters)) {
          return method;
        }
      }
    }
    throw new NoSuchMethodException(type.getName() + " has no main method");
  }

  private static Object instanceOf(Class<?> type) throws ReflectiveOperationException {
    Constructor<?> constructor = type.getDeclaredConstructor();
    constructor.setAccessible(true);
    return constructor.newInstance();
  }
}
