package org.jmca.runtime.threads;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_void;
import static org.jmca.runtime.threads.CallRewriter.calls;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The threads of a rank that are daemons only because its main thread is one, as it must be in
 * somebody else's JVM. The rank waits for them as a process would. A thread does not tell why it is
 * a daemon, so the program's classes are made to report here what they make and what they ask for.
 */
public final class InheritedDaemons {
  private static final String THREAD = "java/lang/Thread";
  private static final String BUILDER = "java/lang/Thread$Builder";
  private static final String PLATFORM_BUILDER = "java/lang/Thread$Builder$OfPlatform";

  private final Set<Thread> threads = weakSet();
  private final Set<Object> decidedBuilders = weakSet();

  InheritedDaemons() {}

  /** Comes after a constructor of {@link Thread}. */
  public static void made(Thread thread) {
    InheritedDaemons own = CallRewriter.callingRank().inheritedDaemons();
    if (own.contains(Thread.currentThread())) {
      own.add(thread);
    }
  }

  /** Comes after a builder has made a thread. */
  public static Thread built(Object builder, Thread thread) {
    if (!thread.isVirtual()
        && !CallRewriter.callingRank().inheritedDaemons().decidedBuilders.contains(builder)) {
      made(thread);
    }
    return thread;
  }

  /** The program says itself whether this thread, or those of this builder, are daemons. */
  public static void decided(@Nullable Object subject) {
    if (subject instanceof Thread) {
      CallRewriter.callingRank().inheritedDaemons().threads.remove(subject);
    } else if (subject instanceof Thread.Builder) {
      CallRewriter.callingRank().inheritedDaemons().decidedBuilders.add(subject);
    }
  }

  /** The class file, with those reports added. */
  static byte[] instrument(byte[] classFile) {
    return CallRewriter.mentions(classFile, THREAD, BUILDER, PLATFORM_BUILDER, "setDaemon")
        ? CallRewriter.rewrite(classFile, Reports::new)
        : classFile;
  }

  void add(Thread thread) {
    threads.add(thread);
  }

  boolean contains(Thread thread) {
    return threads.contains(thread);
  }

  private static <T> Set<T> weakSet() {
    return Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
  }

  private static final class Reports implements CodeTransform {
    private static final ClassDesc OWNER = ClassDesc.of(InheritedDaemons.class.getName());
    private static final ClassDesc CD_THREAD = ClassDesc.ofInternalName(THREAD);

    // For each thread between its "new" and its constructor: whether the stack keeps a copy of it.
    private final Deque<Boolean> unfinished = new ArrayDeque<>();
    private boolean followsNew;

    @Override
    public void accept(CodeBuilder code, CodeElement step) {
      if (step instanceof Instruction instruction) {
        if (followsNew) {
          unfinished.push(instruction.opcode() == Opcode.DUP);
        }
        followsNew =
            step instanceof NewObjectInstruction made
                && made.className().name().equalsString(THREAD);
      }
      if (step instanceof InvokeInstruction call) {
        accept(code, call);
      } else {
        code.with(step);
      }
    }

    private void accept(CodeBuilder code, InvokeInstruction call) {
      MethodTypeDesc decided = MethodTypeDesc.of(CD_void, CD_Object);
      if (calls(call, THREAD, "<init>")) {
        code.with(call);
        MethodTypeDesc made = MethodTypeDesc.of(CD_void, CD_THREAD);
        if (unfinished.isEmpty()) {
          code.aload(0).invokestatic(OWNER, "made", made); // It is a subclass's call of super.
        } else if (unfinished.pop()) {
          code.dup().invokestatic(OWNER, "made", made);
        }
      } else if (isSetDaemon(call)) {
        code.dup2().pop().invokestatic(OWNER, "decided", decided).with(call);
      } else if (calls(call, PLATFORM_BUILDER, "daemon")) {
        code.with(call).dup().invokestatic(OWNER, "decided", decided);
      } else if (builds(call)) {
        // Keeps a copy of the builder under it and its task.
        code.swap().dup_x1().swap().with(call);
        code.invokestatic(OWNER, "built", MethodTypeDesc.of(CD_THREAD, CD_Object, CD_THREAD));
      } else {
        code.with(call);
      }
    }

    /** The owner may be any subclass. */
    private static boolean isSetDaemon(InvokeInstruction call) {
      return call.opcode() != Opcode.INVOKESTATIC
          && call.name().equalsString("setDaemon")
          && call.type().equalsString("(Z)V");
    }

    private static boolean builds(InvokeInstruction call) {
      return (call.name().equalsString("start") || call.name().equalsString("unstarted"))
          && (call.owner().name().equalsString(BUILDER)
              || call.owner().name().equalsString(PLATFORM_BUILDER));
    }
  }
}
