package org.jmca.runtime.threads;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.MethodBuilder;
import java.lang.classfile.MethodElement;
import java.lang.classfile.MethodModel;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;

/** Makes a program's calls of {@code System.exit} end one rank, as they would a process. */
public final class ExitCalls {
  private static final String SYSTEM = "java/lang/System";
  private static final String RUNTIME = "java/lang/Runtime";
  private static final StackWalker STACK =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  private ExitCalls() {}

  /** Stands for {@link System#exit}. */
  public static void exit(int status) {
    exitRankOf(STACK.getCallerClass(), status);
  }

  /** Stands for {@link Runtime#exit} and {@link Runtime#halt}. */
  public static void exit(Runtime unused, int status) {
    exitRankOf(STACK.getCallerClass(), status);
  }

  /** The class file, with those calls replaced. */
  static byte[] redirect(byte[] classFile) {
    String text = new String(classFile, ISO_8859_1);
    if (!text.contains("\0\4exit") && !text.contains("\0\4halt")) {
      return classFile;
    }
    // Computing stack maps anew would load classes, and the old ones still hold.
    ClassFile files = ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS);
    try {
      return files.transformClass(
          files.parse(classFile),
          ClassTransform.transformingMethods(ExitCalls::exits, ExitCalls::rewrite));
    } catch (IllegalArgumentException _) {
      return classFile; // The JVM says what is wrong with it.
    }
  }

  private static boolean exits(MethodModel method) {
    return method.code().stream().flatMap(CodeModel::elementStream).anyMatch(ExitCalls::isExit);
  }

  private static void rewrite(MethodBuilder method, MethodElement part) {
    if (!(part instanceof CodeModel code)) {
      method.with(part);
      return;
    }
    method.withCode(
        builder -> {
          code.forEach(step -> rewrite(builder, step));
          code.findAttribute(Attributes.stackMapTable()).ifPresent(builder::with);
        });
  }

  private static void rewrite(CodeBuilder builder, CodeElement step) {
    if (step instanceof InvokeInstruction call && isExit(call)) {
      boolean onRuntime = call.owner().name().equalsString(RUNTIME);
      builder.invokestatic(
          ClassDesc.of(ExitCalls.class.getName()),
          "exit",
          onRuntime
              ? call.typeSymbol().insertParameterTypes(0, call.owner().asSymbol())
              : call.typeSymbol());
    } else {
      builder.with(step);
    }
  }

  private static boolean isExit(CodeElement step) {
    return step instanceof InvokeInstruction call
        && (call.name().equalsString("exit") || call.name().equalsString("halt"))
        && (call.owner().name().equalsString(SYSTEM) || call.owner().name().equalsString(RUNTIME));
  }

  private static void exitRankOf(Class<?> caller, int status) {
    ((RankLoader) Objects.requireNonNull(caller.getClassLoader())).rank().exit(status);
    // As after the real call, no catch and no finally runs.
    while (true) {
      Thread.interrupted();
      LockSupport.park();
    }
  }
}
