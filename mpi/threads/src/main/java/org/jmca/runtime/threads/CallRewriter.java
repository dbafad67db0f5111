package org.jmca.runtime.threads;

import static java.lang.StackWalker.Option.RETAIN_CLASS_REFERENCE;
import static java.lang.StackWalker.Option.SHOW_HIDDEN_FRAMES;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeModel;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.MethodTransform;
import java.lang.classfile.instruction.InvokeInstruction;
import java.util.Set;
import java.util.function.Supplier;

/** Changes calls in a program's class file. The changes must add no branch. */
final class CallRewriter {
  private CallRewriter() {}

  /** Whether the class may name one of these, which is far cheaper to learn than parsing it. */
  static boolean mentions(byte[] classFile, String... names) {
    String text = new String(classFile, ISO_8859_1);
    for (String name : names) {
      // A constant is its length in two bytes, and then its text.
      if (text.contains(String.valueOf(new char[] {0, (char) name.length()}).concat(name))) {
        return true;
      }
    }
    return false;
  }

  /** The supplier is asked once for each method. */
  static byte[] rewrite(byte[] classFile, Supplier<CodeTransform> change) {
    // Computing stack maps anew would load classes, and the old ones still hold.
    ClassFile files = ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS);
    MethodTransform inCode =
        (method, part) -> {
          if (part instanceof CodeModel code) {
            CodeTransform transform = change.get();
            method.withCode(
                builder -> {
                  code.forEach(step -> transform.accept(builder, step));
                  code.findAttribute(Attributes.stackMapTable()).ifPresent(builder::with);
                });
          } else {
            method.with(part);
          }
        };
    try {
      return files.transformClass(
          files.parse(classFile), ClassTransform.transformingMethods(inCode));
    } catch (IllegalArgumentException _) {
      return classFile; // The JVM says what is wrong with it.
    }
  }

  static boolean calls(InvokeInstruction call, String owner, String method) {
    return call.owner().name().equalsString(owner) && call.name().equalsString(method);
  }

  /** The rank whose code is innermost on this thread's stack. */
  static ThreadRank callingRank() {
    // A method reference that the JDK calls is the program's only frame, and a hidden one.
    return StackWalker.getInstance(Set.of(RETAIN_CLASS_REFERENCE, SHOW_HIDDEN_FRAMES))
        .walk(
            frames ->
                frames
                    .map(frame -> frame.getDeclaringClass().getClassLoader())
                    .filter(RankLoader.class::isInstance)
                    .findFirst())
        .map(loader -> ((RankLoader) loader).rank())
        .orElseThrow();
  }
}
