package org.jmca.runtime.objects;

import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds classes as the receiving application does, which the library's own class loader cannot in a
 * container or among thread ranks. It asks the loaders of the code on the stack, nearest first, and
 * then the thread's.
 */
final class ApplicationInput extends ObjectInputStream {
  private static final StackWalker STACK =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  private @Nullable List<ClassLoader> loaders;

  ApplicationInput(InputStream in, @Nullable List<ClassLoader> loaders) throws IOException {
    super(in);
    this.loaders = loaders;
  }

  @Override
  protected Class<?> resolveClass(ObjectStreamClass description) throws ClassNotFoundException {
    return find(description.getName());
  }

  @Override
  protected Class<?> resolveProxyClass(String[] names) throws ClassNotFoundException {
    Class<?>[] interfaces = new Class<?>[names.length];
    ClassLoader loader = null;
    for (int i = 0; i < names.length; i++) {
      interfaces[i] = find(names[i]);
      loader = loader == null ? interfaces[i].getClassLoader() : loader;
    }
    return Proxy.newProxyInstance(loader, interfaces, (_, _, _) -> null).getClass();
  }

  private Class<?> find(String name) throws ClassNotFoundException {
    Class<?> primitive = Class.forPrimitiveName(name);
    if (primitive != null) {
      return primitive;
    }
    ClassNotFoundException missing = null;
    // Walking the stack is slow, and the JDK's classes are the same for everybody.
    for (ClassLoader loader :
        isOfJdk(name) ? List.of(ClassLoader.getPlatformClassLoader()) : loaders()) {
      try {
        return Class.forName(name, false, loader);
      } catch (ClassNotFoundException e) {
        missing = e;
      }
    }
    throw missing == null ? new ClassNotFoundException(name) : missing;
  }

  private static boolean isOfJdk(String name) {
    boolean isPrimitiveArray = name.startsWith("[") && !name.endsWith(";");
    return isPrimitiveArray || name.startsWith("java.") || name.startsWith("[Ljava.");
  }

  private List<ClassLoader> loaders() {
    if (loaders == null) {
      loaders = callersLoaders();
    }
    return loaders;
  }

  static List<ClassLoader> callersLoaders() {
    Stream<ClassLoader> ofThread =
        Stream.ofNullable(Thread.currentThread().getContextClassLoader());
    return STACK.walk(
        frames ->
            Stream.concat(
                    frames
                        .map(StackWalker.StackFrame::getDeclaringClass)
                        .filter(caller -> !isOfLibrary(caller.getPackageName()))
                        .map(Class::getClassLoader)
                        .filter(Objects::nonNull),
                    ofThread)
                .distinct()
                .toList());
  }

  private static boolean isOfLibrary(String packageName) {
    return packageName.equals("mpi")
        || packageName.equals("mpjbuf")
        || packageName.equals(ApplicationInput.class.getPackageName());
  }
}
