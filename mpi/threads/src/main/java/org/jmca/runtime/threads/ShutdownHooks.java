package org.jmca.runtime.threads;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import org.jmca.support.thread.Uninterruptible;
import org.jspecify.annotations.Nullable;

/**
 * The shutdown hooks that one rank's program has given to the JVM. A rank that stays open until its
 * program ends takes them back and runs them first, as they may call MPI.
 */
public final class ShutdownHooks {
  private static final String ADD = "addShutdownHook";

  // Weak, as the program may remove a hook again.
  private final Set<Thread> added =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  ShutdownHooks() {}

  /** Comes before {@link Runtime#addShutdownHook}. */
  public static void beforeAdd(@Nullable Thread hook) {
    if (hook != null) {
      CallRewriter.callingRank().hooks().added.add(hook);
    }
  }

  /** The class file, with those calls announced. */
  static byte[] instrument(byte[] classFile) {
    return CallRewriter.mentions(classFile, ADD)
        ? CallRewriter.rewrite(classFile, () -> ShutdownHooks::rewrite)
        : classFile;
  }

  private static void rewrite(CodeBuilder code, CodeElement step) {
    if (step instanceof InvokeInstruction call
        && CallRewriter.calls(call, "java/lang/Runtime", ADD)) {
      code.dup()
          .invokestatic(
              ClassDesc.of(ShutdownHooks.class.getName()),
              "beforeAdd",
              MethodTypeDesc.ofDescriptor("(Ljava/lang/Thread;)V"));
    }
    code.with(step);
  }

  /** Runs those that the JVM still has, all at once, and waits for them. */
  void run() {
    List<Thread> running = new ArrayList<>();
    for (Thread hook : added.toArray(new Thread[0])) {
      try {
        if (Runtime.getRuntime().removeShutdownHook(hook)) {
          hook.start();
          running.add(hook);
        }
      } catch (IllegalStateException | IllegalThreadStateException _) {
        // The JVM is shutting down and has started it, or the program has.
      }
    }
    running.forEach(Uninterruptible::join); // The JVM too goes on waiting when interrupted.
  }
}
