package org.jmca.runtime.threads;

import static java.lang.constant.ConstantDescs.CD_MethodHandle;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;
import static org.jmca.runtime.threads.CallRewriter.calls;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.DynamicCallSiteDesc;
import java.lang.constant.MethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Makes a program's calls of {@code System.exit}, {@code Runtime.exit} and {@code Runtime.halt} end
 * one rank, as they would a process: plain ones, method references, reflection and method handles.
 */
public final class ExitCalls {
  private static final String METHOD = "java/lang/reflect/Method";
  private static final String LOOKUP = "java/lang/invoke/MethodHandles$Lookup";

  private ExitCalls() {}

  /** Stands for {@link System#exit}. */
  public static void exit(int status) {
    CallRewriter.callingRank().exit(status);
    // As after the real call, no catch and no finally runs.
    while (true) {
      Thread.interrupted();
      LockSupport.park();
    }
  }

  /** Stands for {@link Runtime#exit} and {@link Runtime#halt}. */
  public static void exit(Runtime unused, int status) {
    exit(status);
  }

  /** Comes before {@link Method#invoke}, which must keep its caller. */
  public static void beforeInvoke(Object @Nullable [] arguments, @Nullable Method method) {
    if (method != null
        && isExit(method.getDeclaringClass().getName(), method.getName())
        && arguments != null
        && arguments.length == 1
        && arguments[0] instanceof Integer status) {
      exit(status);
    }
  }

  /** Takes each handle that a lookup has found, and returns the one to use. */
  public static MethodHandle afterLookup(MethodHandle found) throws ReflectiveOperationException {
    if (!found.type().equals(MethodType.methodType(void.class, int.class))
        && !found.type().equals(MethodType.methodType(void.class, Runtime.class, int.class))) {
      return found;
    }
    Method method;
    try {
      method = MethodHandles.reflectAs(Method.class, found);
    } catch (IllegalArgumentException | ClassCastException | LinkageError anotherMethod) {
      return found;
    }
    return isExit(method.getDeclaringClass().getName(), method.getName())
        ? MethodHandles.lookup().findStatic(ExitCalls.class, "exit", found.type())
        : found;
  }

  /** The class file, with those calls replaced. */
  static byte[] redirect(byte[] classFile) {
    boolean may =
        CallRewriter.mentions(classFile, "exit", "halt", "findStatic", "findVirtual", "unreflect")
            || (CallRewriter.mentions(classFile, METHOD)
                && CallRewriter.mentions(classFile, "invoke"));
    return may ? CallRewriter.rewrite(classFile, () -> ExitCalls::rewrite) : classFile;
  }

  private static void rewrite(CodeBuilder code, CodeElement step) {
    switch (step) {
      case InvokeInstruction call when isExit(call.owner().asSymbol(), call.name().stringValue()) ->
          code.invokestatic(self(), "exit", standInType(call.owner().asSymbol()));
      case InvokeInstruction call when calls(call, METHOD, "invoke") -> {
        MethodTypeDesc type =
            MethodTypeDesc.ofDescriptor("([Ljava/lang/Object;Ljava/lang/reflect/Method;)V");
        // Method, receiver, arguments: bring the method to the top, and back afterwards.
        code.dup2_x1().pop2().dup2().invokestatic(self(), "beforeInvoke", type);
        code.dup_x2().pop().with(call);
      }
      case InvokeInstruction call
          when calls(call, LOOKUP, "findStatic")
              || calls(call, LOOKUP, "findVirtual")
              || calls(call, LOOKUP, "unreflect") ->
          code.with(call)
              .invokestatic(
                  self(), "afterLookup", MethodTypeDesc.of(CD_MethodHandle, CD_MethodHandle));
      case InvokeDynamicInstruction site
          when site.bootstrapArgs().stream().anyMatch(ExitCalls::isExit) ->
          code.invokedynamic(
              DynamicCallSiteDesc.of(
                  site.bootstrapMethod(),
                  site.name().stringValue(),
                  site.typeSymbol(),
                  site.bootstrapArgs().stream()
                      .map(ExitCalls::standIn)
                      .toArray(ConstantDesc[]::new)));
      default -> code.with(step);
    }
  }

  private static ConstantDesc standIn(ConstantDesc constant) {
    return constant instanceof DirectMethodHandleDesc handle && isExit(handle)
        ? MethodHandleDesc.ofMethod(
            DirectMethodHandleDesc.Kind.STATIC, self(), "exit", standInType(handle.owner()))
        : constant;
  }

  private static MethodTypeDesc standInType(ClassDesc owner) {
    return owner.displayName().equals("Runtime")
        ? MethodTypeDesc.of(CD_void, owner, CD_int)
        : MethodTypeDesc.of(CD_void, CD_int);
  }

  private static boolean isExit(ConstantDesc constant) {
    return constant instanceof DirectMethodHandleDesc handle
        && isExit(handle.owner(), handle.methodName());
  }

  private static boolean isExit(ClassDesc owner, String method) {
    return owner.isClassOrInterface()
        && isExit(String.join(".", owner.packageName(), owner.displayName()), method);
  }

  private static boolean isExit(String owner, String method) {
    return (method.equals("exit") || method.equals("halt"))
        && (owner.equals("java.lang.System") || owner.equals("java.lang.Runtime"));
  }

  private static ClassDesc self() {
    return ClassDesc.of(ExitCalls.class.getName());
  }
}
