"""The part of SPIR-V that OpenCL can reach, and every capability.

Written by tools/spirv_facts.py from the grammars of KhronosGroup/SPIRV-Headers. Lists are words
with spaces between them. An operand's kind ends in ? if it is optional, and in * for any number.
"""

# ruff: noqa: E501
# fmt: off

from enum import IntEnum


class Op(IntEnum):
    Nop = 0
    Undef = 1
    SourceContinued = 2
    Source = 3
    SourceExtension = 4
    Name = 5
    MemberName = 6
    String = 7
    Line = 8
    Extension = 10
    ExtInstImport = 11
    ExtInst = 12
    MemoryModel = 14
    EntryPoint = 15
    ExecutionMode = 16
    Capability = 17
    TypeVoid = 19
    TypeBool = 20
    TypeInt = 21
    TypeFloat = 22
    TypeVector = 23
    TypeImage = 25
    TypeSampler = 26
    TypeSampledImage = 27
    TypeArray = 28
    TypeStruct = 30
    TypeOpaque = 31
    TypePointer = 32
    TypeFunction = 33
    TypeEvent = 34
    TypeDeviceEvent = 35
    TypeReserveId = 36
    TypeQueue = 37
    TypePipe = 38
    TypeForwardPointer = 39
    ConstantTrue = 41
    ConstantFalse = 42
    Constant = 43
    ConstantComposite = 44
    ConstantSampler = 45
    ConstantNull = 46
    SpecConstantTrue = 48
    SpecConstantFalse = 49
    SpecConstant = 50
    SpecConstantComposite = 51
    SpecConstantOp = 52
    Function = 54
    FunctionParameter = 55
    FunctionEnd = 56
    FunctionCall = 57
    Variable = 59
    ImageTexelPointer = 60
    Load = 61
    Store = 62
    CopyMemory = 63
    CopyMemorySized = 64
    AccessChain = 65
    InBoundsAccessChain = 66
    PtrAccessChain = 67
    GenericPtrMemSemantics = 69
    InBoundsPtrAccessChain = 70
    Decorate = 71
    MemberDecorate = 72
    DecorationGroup = 73
    GroupDecorate = 74
    GroupMemberDecorate = 75
    VectorExtractDynamic = 77
    VectorInsertDynamic = 78
    VectorShuffle = 79
    CompositeConstruct = 80
    CompositeExtract = 81
    CompositeInsert = 82
    CopyObject = 83
    SampledImage = 86
    ImageSampleExplicitLod = 88
    ImageFetch = 95
    ImageRead = 98
    ImageWrite = 99
    Image = 100
    ImageQueryFormat = 101
    ImageQueryOrder = 102
    ImageQuerySizeLod = 103
    ImageQuerySize = 104
    ImageQueryLevels = 106
    ImageQuerySamples = 107
    ConvertFToU = 109
    ConvertFToS = 110
    ConvertSToF = 111
    ConvertUToF = 112
    UConvert = 113
    SConvert = 114
    FConvert = 115
    ConvertPtrToU = 117
    SatConvertSToU = 118
    SatConvertUToS = 119
    ConvertUToPtr = 120
    PtrCastToGeneric = 121
    GenericCastToPtr = 122
    GenericCastToPtrExplicit = 123
    Bitcast = 124
    SNegate = 126
    FNegate = 127
    IAdd = 128
    FAdd = 129
    ISub = 130
    FSub = 131
    IMul = 132
    FMul = 133
    UDiv = 134
    SDiv = 135
    FDiv = 136
    UMod = 137
    SRem = 138
    SMod = 139
    FRem = 140
    FMod = 141
    VectorTimesScalar = 142
    Dot = 148
    IAddCarry = 149
    ISubBorrow = 150
    UMulExtended = 151
    SMulExtended = 152
    Any = 154
    All = 155
    IsNan = 156
    IsInf = 157
    IsFinite = 158
    IsNormal = 159
    SignBitSet = 160
    LessOrGreater = 161
    Ordered = 162
    Unordered = 163
    LogicalEqual = 164
    LogicalNotEqual = 165
    LogicalOr = 166
    LogicalAnd = 167
    LogicalNot = 168
    Select = 169
    IEqual = 170
    INotEqual = 171
    UGreaterThan = 172
    SGreaterThan = 173
    UGreaterThanEqual = 174
    SGreaterThanEqual = 175
    ULessThan = 176
    SLessThan = 177
    ULessThanEqual = 178
    SLessThanEqual = 179
    FOrdEqual = 180
    FUnordEqual = 181
    FOrdNotEqual = 182
    FUnordNotEqual = 183
    FOrdLessThan = 184
    FUnordLessThan = 185
    FOrdGreaterThan = 186
    FUnordGreaterThan = 187
    FOrdLessThanEqual = 188
    FUnordLessThanEqual = 189
    FOrdGreaterThanEqual = 190
    FUnordGreaterThanEqual = 191
    ShiftRightLogical = 194
    ShiftRightArithmetic = 195
    ShiftLeftLogical = 196
    BitwiseOr = 197
    BitwiseXor = 198
    BitwiseAnd = 199
    Not = 200
    BitFieldInsert = 201
    BitFieldSExtract = 202
    BitFieldUExtract = 203
    BitReverse = 204
    BitCount = 205
    ControlBarrier = 224
    MemoryBarrier = 225
    AtomicLoad = 227
    AtomicStore = 228
    AtomicExchange = 229
    AtomicCompareExchange = 230
    AtomicCompareExchangeWeak = 231
    AtomicIIncrement = 232
    AtomicIDecrement = 233
    AtomicIAdd = 234
    AtomicISub = 235
    AtomicSMin = 236
    AtomicUMin = 237
    AtomicSMax = 238
    AtomicUMax = 239
    AtomicAnd = 240
    AtomicOr = 241
    AtomicXor = 242
    Phi = 245
    LoopMerge = 246
    SelectionMerge = 247
    Label = 248
    Branch = 249
    BranchConditional = 250
    Switch = 251
    Return = 253
    ReturnValue = 254
    Unreachable = 255
    LifetimeStart = 256
    LifetimeStop = 257
    GroupAsyncCopy = 259
    GroupWaitEvents = 260
    GroupAll = 261
    GroupAny = 262
    GroupBroadcast = 263
    GroupIAdd = 264
    GroupFAdd = 265
    GroupFMin = 266
    GroupUMin = 267
    GroupSMin = 268
    GroupFMax = 269
    GroupUMax = 270
    GroupSMax = 271
    ReadPipe = 274
    WritePipe = 275
    ReservedReadPipe = 276
    ReservedWritePipe = 277
    ReserveReadPipePackets = 278
    ReserveWritePipePackets = 279
    CommitReadPipe = 280
    CommitWritePipe = 281
    IsValidReserveId = 282
    GetNumPipePackets = 283
    GetMaxPipePackets = 284
    GroupReserveReadPipePackets = 285
    GroupReserveWritePipePackets = 286
    GroupCommitReadPipe = 287
    GroupCommitWritePipe = 288
    EnqueueMarker = 291
    EnqueueKernel = 292
    GetKernelNDrangeSubGroupCount = 293
    GetKernelNDrangeMaxSubGroupSize = 294
    GetKernelWorkGroupSize = 295
    GetKernelPreferredWorkGroupSizeMultiple = 296
    RetainEvent = 297
    ReleaseEvent = 298
    CreateUserEvent = 299
    IsValidEvent = 300
    SetUserEventStatus = 301
    CaptureEventProfilingInfo = 302
    GetDefaultQueue = 303
    BuildNDRange = 304
    NoLine = 317
    AtomicFlagTestAndSet = 318
    AtomicFlagClear = 319
    SizeOf = 321
    TypePipeStorage = 322
    ConstantPipeStorage = 323
    CreatePipeFromPipeStorage = 324
    GetKernelLocalSizeForSubgroupCount = 325
    GetKernelMaxNumSubgroups = 326
    TypeNamedBarrier = 327
    NamedBarrierInitialize = 328
    MemoryNamedBarrier = 329
    ModuleProcessed = 330
    ExecutionModeId = 331
    DecorateId = 332
    GroupNonUniformElect = 333
    GroupNonUniformAll = 334
    GroupNonUniformAny = 335
    GroupNonUniformAllEqual = 336
    GroupNonUniformBroadcast = 337
    GroupNonUniformBroadcastFirst = 338
    GroupNonUniformBallot = 339
    GroupNonUniformInverseBallot = 340
    GroupNonUniformBallotBitExtract = 341
    GroupNonUniformBallotBitCount = 342
    GroupNonUniformBallotFindLSB = 343
    GroupNonUniformBallotFindMSB = 344
    GroupNonUniformShuffle = 345
    GroupNonUniformShuffleXor = 346
    GroupNonUniformShuffleUp = 347
    GroupNonUniformShuffleDown = 348
    GroupNonUniformIAdd = 349
    GroupNonUniformFAdd = 350
    GroupNonUniformIMul = 351
    GroupNonUniformFMul = 352
    GroupNonUniformSMin = 353
    GroupNonUniformUMin = 354
    GroupNonUniformFMin = 355
    GroupNonUniformSMax = 356
    GroupNonUniformUMax = 357
    GroupNonUniformFMax = 358
    GroupNonUniformBitwiseAnd = 359
    GroupNonUniformBitwiseOr = 360
    GroupNonUniformBitwiseXor = 361
    GroupNonUniformLogicalAnd = 362
    GroupNonUniformLogicalOr = 363
    GroupNonUniformLogicalXor = 364
    CopyLogical = 400
    PtrEqual = 401
    PtrNotEqual = 402
    PtrDiff = 403
    GroupNonUniformRotateKHR = 4431
    SDot = 4450
    UDot = 4451
    SUDot = 4452
    SDotAccSat = 4453
    UDotAccSat = 4454
    SUDotAccSat = 4455
    ReadClockKHR = 5056
    AtomicFMinEXT = 5614
    AtomicFMaxEXT = 5615
    AssumeTrueKHR = 5630
    ExpectKHR = 5631
    DecorateString = 5632
    MemberDecorateString = 5633
    AtomicFAddEXT = 6035
    GroupIMulKHR = 6401
    GroupFMulKHR = 6402
    GroupBitwiseAndKHR = 6403
    GroupBitwiseOrKHR = 6404
    GroupBitwiseXorKHR = 6405
    GroupLogicalAndKHR = 6406
    GroupLogicalOrKHR = 6407
    GroupLogicalXorKHR = 6408


class BuiltIn(IntEnum):
    NumWorkgroups = 24
    WorkgroupSize = 25
    WorkgroupId = 26
    LocalInvocationId = 27
    GlobalInvocationId = 28
    LocalInvocationIndex = 29
    WorkDim = 30
    GlobalSize = 31
    EnqueuedWorkgroupSize = 32
    GlobalOffset = 33
    GlobalLinearId = 34
    SubgroupSize = 36
    SubgroupMaxSize = 37
    NumSubgroups = 38
    NumEnqueuedSubgroups = 39
    SubgroupId = 40
    SubgroupLocalInvocationId = 41
    SubgroupEqMask = 4416
    SubgroupGeMask = 4417
    SubgroupGtMask = 4418
    SubgroupLeMask = 4419
    SubgroupLtMask = 4420


# By name: the operands, the first version, capabilities of which it needs one, and
# extensions that have it.
INSTRUCTIONS: dict[str, tuple[str, str, str, str]] = {
    "OpNop": ("", "1.0", "", ""),
    "OpUndef": ("IdResultType IdResult", "1.0", "", ""),
    "OpSourceContinued": ("LiteralString", "1.0", "", ""),
    "OpSource": ("SourceLanguage LiteralInteger IdRef? LiteralString?", "1.0", "", ""),
    "OpSourceExtension": ("LiteralString", "1.0", "", ""),
    "OpName": ("IdRef LiteralString", "1.0", "", ""),
    "OpMemberName": ("IdRef LiteralInteger LiteralString", "1.0", "", ""),
    "OpString": ("IdResult LiteralString", "1.0", "", ""),
    "OpLine": ("IdRef LiteralInteger LiteralInteger", "1.0", "", ""),
    "OpExtension": ("LiteralString", "1.0", "", ""),
    "OpExtInstImport": ("IdResult LiteralString", "1.0", "", ""),
    "OpExtInst": ("IdResultType IdResult IdRef LiteralExtInstInteger IdRef*", "1.0", "", ""),
    "OpMemoryModel": ("AddressingModel MemoryModel", "1.0", "", ""),
    "OpEntryPoint": ("ExecutionModel IdRef LiteralString IdRef*", "1.0", "", ""),
    "OpExecutionMode": ("IdRef ExecutionMode", "1.0", "", ""),
    "OpCapability": ("Capability", "1.0", "", ""),
    "OpTypeVoid": ("IdResult", "1.0", "", ""),
    "OpTypeBool": ("IdResult", "1.0", "", ""),
    "OpTypeInt": ("IdResult LiteralInteger LiteralInteger", "1.0", "", ""),
    "OpTypeFloat": ("IdResult LiteralInteger FPEncoding?", "1.0", "", ""),
    "OpTypeVector": ("IdResult IdRef LiteralInteger", "1.0", "", ""),
    "OpTypeImage": ("IdResult IdRef Dim LiteralInteger LiteralInteger LiteralInteger LiteralInteger ImageFormat AccessQualifier?", "1.0", "", ""),
    "OpTypeSampler": ("IdResult", "1.0", "", ""),
    "OpTypeSampledImage": ("IdResult IdRef", "1.0", "", ""),
    "OpTypeArray": ("IdResult IdRef IdRef", "1.0", "", ""),
    "OpTypeStruct": ("IdResult IdRef*", "1.0", "", ""),
    "OpTypeOpaque": ("IdResult LiteralString", "1.0", "Kernel", ""),
    "OpTypePointer": ("IdResult StorageClass IdRef", "1.0", "", ""),
    "OpTypeFunction": ("IdResult IdRef IdRef*", "1.0", "", ""),
    "OpTypeEvent": ("IdResult", "1.0", "Kernel", ""),
    "OpTypeDeviceEvent": ("IdResult", "1.0", "DeviceEnqueue", ""),
    "OpTypeReserveId": ("IdResult", "1.0", "Pipes", ""),
    "OpTypeQueue": ("IdResult", "1.0", "DeviceEnqueue", ""),
    "OpTypePipe": ("IdResult AccessQualifier", "1.0", "Pipes", ""),
    "OpTypeForwardPointer": ("IdRef StorageClass", "1.0", "Addresses", ""),
    "OpConstantTrue": ("IdResultType IdResult", "1.0", "", ""),
    "OpConstantFalse": ("IdResultType IdResult", "1.0", "", ""),
    "OpConstant": ("IdResultType IdResult LiteralContextDependentNumber", "1.0", "", ""),
    "OpConstantComposite": ("IdResultType IdResult IdRef*", "1.0", "", ""),
    "OpConstantSampler": ("IdResultType IdResult SamplerAddressingMode LiteralInteger SamplerFilterMode", "1.0", "LiteralSampler", ""),
    "OpConstantNull": ("IdResultType IdResult", "1.0", "", ""),
    "OpSpecConstantTrue": ("IdResultType IdResult", "1.0", "", ""),
    "OpSpecConstantFalse": ("IdResultType IdResult", "1.0", "", ""),
    "OpSpecConstant": ("IdResultType IdResult LiteralContextDependentNumber", "1.0", "", ""),
    "OpSpecConstantComposite": ("IdResultType IdResult IdRef*", "1.0", "", ""),
    "OpSpecConstantOp": ("IdResultType IdResult LiteralSpecConstantOpInteger", "1.0", "", ""),
    "OpFunction": ("IdResultType IdResult FunctionControl IdRef", "1.0", "", ""),
    "OpFunctionParameter": ("IdResultType IdResult", "1.0", "", ""),
    "OpFunctionEnd": ("", "1.0", "", ""),
    "OpFunctionCall": ("IdResultType IdResult IdRef IdRef*", "1.0", "", ""),
    "OpVariable": ("IdResultType IdResult StorageClass IdRef?", "1.0", "", ""),
    "OpImageTexelPointer": ("IdResultType IdResult IdRef IdRef IdRef", "1.0", "", ""),
    "OpLoad": ("IdResultType IdResult IdRef MemoryAccess?", "1.0", "", ""),
    "OpStore": ("IdRef IdRef MemoryAccess?", "1.0", "", ""),
    "OpCopyMemory": ("IdRef IdRef MemoryAccess? MemoryAccess?", "1.0", "", ""),
    "OpCopyMemorySized": ("IdRef IdRef IdRef MemoryAccess? MemoryAccess?", "1.0", "Addresses", ""),
    "OpAccessChain": ("IdResultType IdResult IdRef IdRef*", "1.0", "", ""),
    "OpInBoundsAccessChain": ("IdResultType IdResult IdRef IdRef*", "1.0", "", ""),
    "OpPtrAccessChain": ("IdResultType IdResult IdRef IdRef IdRef*", "1.0", "Addresses", ""),
    "OpGenericPtrMemSemantics": ("IdResultType IdResult IdRef", "1.0", "Kernel", ""),
    "OpInBoundsPtrAccessChain": ("IdResultType IdResult IdRef IdRef IdRef*", "1.0", "Addresses", ""),
    "OpDecorate": ("IdRef Decoration", "1.0", "", ""),
    "OpMemberDecorate": ("IdRef LiteralInteger Decoration", "1.0", "", ""),
    "OpDecorationGroup": ("IdResult", "1.0", "", ""),
    "OpGroupDecorate": ("IdRef IdRef*", "1.0", "", ""),
    "OpGroupMemberDecorate": ("IdRef PairIdRefLiteralInteger*", "1.0", "", ""),
    "OpVectorExtractDynamic": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpVectorInsertDynamic": ("IdResultType IdResult IdRef IdRef IdRef", "1.0", "", ""),
    "OpVectorShuffle": ("IdResultType IdResult IdRef IdRef LiteralInteger*", "1.0", "", ""),
    "OpCompositeConstruct": ("IdResultType IdResult IdRef*", "1.0", "", ""),
    "OpCompositeExtract": ("IdResultType IdResult IdRef LiteralInteger*", "1.0", "", ""),
    "OpCompositeInsert": ("IdResultType IdResult IdRef IdRef LiteralInteger*", "1.0", "", ""),
    "OpCopyObject": ("IdResultType IdResult IdRef", "1.0", "", ""),
    "OpSampledImage": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpImageSampleExplicitLod": ("IdResultType IdResult IdRef IdRef ImageOperands", "1.0", "", ""),
    "OpImageFetch": ("IdResultType IdResult IdRef IdRef ImageOperands?", "1.0", "", ""),
    "OpImageRead": ("IdResultType IdResult IdRef IdRef ImageOperands?", "1.0", "", ""),
    "OpImageWrite": ("IdRef IdRef IdRef ImageOperands?", "1.0", "", ""),
    "OpImage": ("IdResultType IdResult IdRef", "1.0", "", ""),
    "OpImageQueryFormat": ("IdResultType IdResult IdRef", "1.0", "Kernel", ""),
    "OpImageQueryOrder": ("IdResultType IdResult IdRef", "1.0", "Kernel", ""),
    "OpImageQuerySizeLod": ("IdResultType IdResult IdRef IdRef", "1.0", "Kernel", ""),
    "OpImageQuerySize": ("IdResultType IdResult IdRef", "1.0", "Kernel", ""),
    "OpImageQueryLevels": ("IdResultType IdResult IdRef", "1.0", "Kernel", ""),
    "OpImageQuerySamples": ("IdResultType IdResult IdRef", "1.0", "Kernel", ""),
    "OpConvertFToU": ("IdResultType IdResult IdRef", "1.0", "", ""),
    "OpConvertFToS": ("IdResultType IdResult IdRef", "1.0", "", ""),
    "OpConvertSToF": ("IdResultType IdResult IdRef", "1.0", "", ""),
    "OpConvertUToF": ("IdResultType IdResult IdRef", "1.0", "", ""),
    "OpUConvert": ("IdResultType IdResult IdRef", "1.0", "", ""),
    "OpSConvert": ("IdResultType IdResult IdRef", "1.0", "", ""),
    "OpFConvert": ("IdResultType IdResult IdRef", "1.0", "", ""),
    "OpConvertPtrToU": ("IdResultType IdResult IdRef", "1.0", "Addresses", ""),
    "OpSatConvertSToU": ("IdResultType IdResult IdRef", "1.0", "Kernel", ""),
    "OpSatConvertUToS": ("IdResultType IdResult IdRef", "1.0", "Kernel", ""),
    "OpConvertUToPtr": ("IdResultType IdResult IdRef", "1.0", "Addresses", ""),
    "OpPtrCastToGeneric": ("IdResultType IdResult IdRef", "1.0", "Kernel", ""),
    "OpGenericCastToPtr": ("IdResultType IdResult IdRef", "1.0", "Kernel", ""),
    "OpGenericCastToPtrExplicit": ("IdResultType IdResult IdRef StorageClass", "1.0", "Kernel", ""),
    "OpBitcast": ("IdResultType IdResult IdRef", "1.0", "", ""),
    "OpSNegate": ("IdResultType IdResult IdRef", "1.0", "", ""),
    "OpFNegate": ("IdResultType IdResult IdRef", "1.0", "", ""),
    "OpIAdd": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpFAdd": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpISub": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpFSub": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpIMul": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpFMul": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpUDiv": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpSDiv": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpFDiv": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpUMod": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpSRem": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpSMod": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpFRem": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpFMod": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpVectorTimesScalar": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpDot": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpIAddCarry": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpISubBorrow": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpUMulExtended": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpSMulExtended": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpAny": ("IdResultType IdResult IdRef", "1.0", "", ""),
    "OpAll": ("IdResultType IdResult IdRef", "1.0", "", ""),
    "OpIsNan": ("IdResultType IdResult IdRef", "1.0", "", ""),
    "OpIsInf": ("IdResultType IdResult IdRef", "1.0", "", ""),
    "OpIsFinite": ("IdResultType IdResult IdRef", "1.0", "Kernel", ""),
    "OpIsNormal": ("IdResultType IdResult IdRef", "1.0", "Kernel", ""),
    "OpSignBitSet": ("IdResultType IdResult IdRef", "1.0", "Kernel", ""),
    "OpLessOrGreater": ("IdResultType IdResult IdRef IdRef", "1.0", "Kernel", ""),
    "OpOrdered": ("IdResultType IdResult IdRef IdRef", "1.0", "Kernel", ""),
    "OpUnordered": ("IdResultType IdResult IdRef IdRef", "1.0", "Kernel", ""),
    "OpLogicalEqual": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpLogicalNotEqual": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpLogicalOr": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpLogicalAnd": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpLogicalNot": ("IdResultType IdResult IdRef", "1.0", "", ""),
    "OpSelect": ("IdResultType IdResult IdRef IdRef IdRef", "1.0", "", ""),
    "OpIEqual": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpINotEqual": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpUGreaterThan": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpSGreaterThan": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpUGreaterThanEqual": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpSGreaterThanEqual": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpULessThan": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpSLessThan": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpULessThanEqual": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpSLessThanEqual": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpFOrdEqual": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpFUnordEqual": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpFOrdNotEqual": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpFUnordNotEqual": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpFOrdLessThan": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpFUnordLessThan": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpFOrdGreaterThan": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpFUnordGreaterThan": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpFOrdLessThanEqual": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpFUnordLessThanEqual": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpFOrdGreaterThanEqual": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpFUnordGreaterThanEqual": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpShiftRightLogical": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpShiftRightArithmetic": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpShiftLeftLogical": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpBitwiseOr": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpBitwiseXor": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpBitwiseAnd": ("IdResultType IdResult IdRef IdRef", "1.0", "", ""),
    "OpNot": ("IdResultType IdResult IdRef", "1.0", "", ""),
    "OpBitFieldInsert": ("IdResultType IdResult IdRef IdRef IdRef IdRef", "1.0", "BitInstructions", ""),
    "OpBitFieldSExtract": ("IdResultType IdResult IdRef IdRef IdRef", "1.0", "BitInstructions", ""),
    "OpBitFieldUExtract": ("IdResultType IdResult IdRef IdRef IdRef", "1.0", "BitInstructions", ""),
    "OpBitReverse": ("IdResultType IdResult IdRef", "1.0", "BitInstructions", ""),
    "OpBitCount": ("IdResultType IdResult IdRef", "1.0", "", ""),
    "OpControlBarrier": ("IdScope IdScope IdMemorySemantics", "1.0", "", ""),
    "OpMemoryBarrier": ("IdScope IdMemorySemantics", "1.0", "", ""),
    "OpAtomicLoad": ("IdResultType IdResult IdRef IdScope IdMemorySemantics", "1.0", "", ""),
    "OpAtomicStore": ("IdRef IdScope IdMemorySemantics IdRef", "1.0", "", ""),
    "OpAtomicExchange": ("IdResultType IdResult IdRef IdScope IdMemorySemantics IdRef", "1.0", "", ""),
    "OpAtomicCompareExchange": ("IdResultType IdResult IdRef IdScope IdMemorySemantics IdMemorySemantics IdRef IdRef", "1.0", "", ""),
    "OpAtomicCompareExchangeWeak": ("IdResultType IdResult IdRef IdScope IdMemorySemantics IdMemorySemantics IdRef IdRef", "1.0", "Kernel", ""),
    "OpAtomicIIncrement": ("IdResultType IdResult IdRef IdScope IdMemorySemantics", "1.0", "", ""),
    "OpAtomicIDecrement": ("IdResultType IdResult IdRef IdScope IdMemorySemantics", "1.0", "", ""),
    "OpAtomicIAdd": ("IdResultType IdResult IdRef IdScope IdMemorySemantics IdRef", "1.0", "", ""),
    "OpAtomicISub": ("IdResultType IdResult IdRef IdScope IdMemorySemantics IdRef", "1.0", "", ""),
    "OpAtomicSMin": ("IdResultType IdResult IdRef IdScope IdMemorySemantics IdRef", "1.0", "", ""),
    "OpAtomicUMin": ("IdResultType IdResult IdRef IdScope IdMemorySemantics IdRef", "1.0", "", ""),
    "OpAtomicSMax": ("IdResultType IdResult IdRef IdScope IdMemorySemantics IdRef", "1.0", "", ""),
    "OpAtomicUMax": ("IdResultType IdResult IdRef IdScope IdMemorySemantics IdRef", "1.0", "", ""),
    "OpAtomicAnd": ("IdResultType IdResult IdRef IdScope IdMemorySemantics IdRef", "1.0", "", ""),
    "OpAtomicOr": ("IdResultType IdResult IdRef IdScope IdMemorySemantics IdRef", "1.0", "", ""),
    "OpAtomicXor": ("IdResultType IdResult IdRef IdScope IdMemorySemantics IdRef", "1.0", "", ""),
    "OpPhi": ("IdResultType IdResult PairIdRefIdRef*", "1.0", "", ""),
    "OpLoopMerge": ("IdRef IdRef LoopControl", "1.0", "", ""),
    "OpSelectionMerge": ("IdRef SelectionControl", "1.0", "", ""),
    "OpLabel": ("IdResult", "1.0", "", ""),
    "OpBranch": ("IdRef", "1.0", "", ""),
    "OpBranchConditional": ("IdRef IdRef IdRef LiteralInteger*", "1.0", "", ""),
    "OpSwitch": ("IdRef IdRef PairLiteralIntegerIdRef*", "1.0", "", ""),
    "OpReturn": ("", "1.0", "", ""),
    "OpReturnValue": ("IdRef", "1.0", "", ""),
    "OpUnreachable": ("", "1.0", "", ""),
    "OpLifetimeStart": ("IdRef LiteralInteger", "1.0", "Kernel", ""),
    "OpLifetimeStop": ("IdRef LiteralInteger", "1.0", "Kernel", ""),
    "OpGroupAsyncCopy": ("IdResultType IdResult IdScope IdRef IdRef IdRef IdRef IdRef", "1.0", "Kernel", ""),
    "OpGroupWaitEvents": ("IdScope IdRef IdRef", "1.0", "Kernel", ""),
    "OpGroupAll": ("IdResultType IdResult IdScope IdRef", "1.0", "Groups", ""),
    "OpGroupAny": ("IdResultType IdResult IdScope IdRef", "1.0", "Groups", ""),
    "OpGroupBroadcast": ("IdResultType IdResult IdScope IdRef IdRef", "1.0", "Groups", ""),
    "OpGroupIAdd": ("IdResultType IdResult IdScope GroupOperation IdRef", "1.0", "Groups", ""),
    "OpGroupFAdd": ("IdResultType IdResult IdScope GroupOperation IdRef", "1.0", "Groups", ""),
    "OpGroupFMin": ("IdResultType IdResult IdScope GroupOperation IdRef", "1.0", "Groups", ""),
    "OpGroupUMin": ("IdResultType IdResult IdScope GroupOperation IdRef", "1.0", "Groups", ""),
    "OpGroupSMin": ("IdResultType IdResult IdScope GroupOperation IdRef", "1.0", "Groups", ""),
    "OpGroupFMax": ("IdResultType IdResult IdScope GroupOperation IdRef", "1.0", "Groups", ""),
    "OpGroupUMax": ("IdResultType IdResult IdScope GroupOperation IdRef", "1.0", "Groups", ""),
    "OpGroupSMax": ("IdResultType IdResult IdScope GroupOperation IdRef", "1.0", "Groups", ""),
    "OpReadPipe": ("IdResultType IdResult IdRef IdRef IdRef IdRef", "1.0", "Pipes", ""),
    "OpWritePipe": ("IdResultType IdResult IdRef IdRef IdRef IdRef", "1.0", "Pipes", ""),
    "OpReservedReadPipe": ("IdResultType IdResult IdRef IdRef IdRef IdRef IdRef IdRef", "1.0", "Pipes", ""),
    "OpReservedWritePipe": ("IdResultType IdResult IdRef IdRef IdRef IdRef IdRef IdRef", "1.0", "Pipes", ""),
    "OpReserveReadPipePackets": ("IdResultType IdResult IdRef IdRef IdRef IdRef", "1.0", "Pipes", ""),
    "OpReserveWritePipePackets": ("IdResultType IdResult IdRef IdRef IdRef IdRef", "1.0", "Pipes", ""),
    "OpCommitReadPipe": ("IdRef IdRef IdRef IdRef", "1.0", "Pipes", ""),
    "OpCommitWritePipe": ("IdRef IdRef IdRef IdRef", "1.0", "Pipes", ""),
    "OpIsValidReserveId": ("IdResultType IdResult IdRef", "1.0", "Pipes", ""),
    "OpGetNumPipePackets": ("IdResultType IdResult IdRef IdRef IdRef", "1.0", "Pipes", ""),
    "OpGetMaxPipePackets": ("IdResultType IdResult IdRef IdRef IdRef", "1.0", "Pipes", ""),
    "OpGroupReserveReadPipePackets": ("IdResultType IdResult IdScope IdRef IdRef IdRef IdRef", "1.0", "Pipes", ""),
    "OpGroupReserveWritePipePackets": ("IdResultType IdResult IdScope IdRef IdRef IdRef IdRef", "1.0", "Pipes", ""),
    "OpGroupCommitReadPipe": ("IdScope IdRef IdRef IdRef IdRef", "1.0", "Pipes", ""),
    "OpGroupCommitWritePipe": ("IdScope IdRef IdRef IdRef IdRef", "1.0", "Pipes", ""),
    "OpEnqueueMarker": ("IdResultType IdResult IdRef IdRef IdRef IdRef", "1.0", "DeviceEnqueue", ""),
    "OpEnqueueKernel": ("IdResultType IdResult IdRef IdRef IdRef IdRef IdRef IdRef IdRef IdRef IdRef IdRef IdRef*", "1.0", "DeviceEnqueue", ""),
    "OpGetKernelNDrangeSubGroupCount": ("IdResultType IdResult IdRef IdRef IdRef IdRef IdRef", "1.0", "DeviceEnqueue", ""),
    "OpGetKernelNDrangeMaxSubGroupSize": ("IdResultType IdResult IdRef IdRef IdRef IdRef IdRef", "1.0", "DeviceEnqueue", ""),
    "OpGetKernelWorkGroupSize": ("IdResultType IdResult IdRef IdRef IdRef IdRef", "1.0", "DeviceEnqueue", ""),
    "OpGetKernelPreferredWorkGroupSizeMultiple": ("IdResultType IdResult IdRef IdRef IdRef IdRef", "1.0", "DeviceEnqueue", ""),
    "OpRetainEvent": ("IdRef", "1.0", "DeviceEnqueue", ""),
    "OpReleaseEvent": ("IdRef", "1.0", "DeviceEnqueue", ""),
    "OpCreateUserEvent": ("IdResultType IdResult", "1.0", "DeviceEnqueue", ""),
    "OpIsValidEvent": ("IdResultType IdResult IdRef", "1.0", "DeviceEnqueue", ""),
    "OpSetUserEventStatus": ("IdRef IdRef", "1.0", "DeviceEnqueue", ""),
    "OpCaptureEventProfilingInfo": ("IdRef IdRef IdRef", "1.0", "DeviceEnqueue", ""),
    "OpGetDefaultQueue": ("IdResultType IdResult", "1.0", "DeviceEnqueue", ""),
    "OpBuildNDRange": ("IdResultType IdResult IdRef IdRef IdRef", "1.0", "DeviceEnqueue", ""),
    "OpNoLine": ("", "1.0", "", ""),
    "OpAtomicFlagTestAndSet": ("IdResultType IdResult IdRef IdScope IdMemorySemantics", "1.0", "Kernel", ""),
    "OpAtomicFlagClear": ("IdRef IdScope IdMemorySemantics", "1.0", "Kernel", ""),
    "OpSizeOf": ("IdResultType IdResult IdRef", "1.1", "Addresses", ""),
    "OpTypePipeStorage": ("IdResult", "1.1", "PipeStorage", ""),
    "OpConstantPipeStorage": ("IdResultType IdResult LiteralInteger LiteralInteger LiteralInteger", "1.1", "PipeStorage", ""),
    "OpCreatePipeFromPipeStorage": ("IdResultType IdResult IdRef", "1.1", "PipeStorage", ""),
    "OpGetKernelLocalSizeForSubgroupCount": ("IdResultType IdResult IdRef IdRef IdRef IdRef IdRef", "1.1", "SubgroupDispatch", ""),
    "OpGetKernelMaxNumSubgroups": ("IdResultType IdResult IdRef IdRef IdRef IdRef", "1.1", "SubgroupDispatch", ""),
    "OpTypeNamedBarrier": ("IdResult", "1.1", "NamedBarrier", ""),
    "OpNamedBarrierInitialize": ("IdResultType IdResult IdRef", "1.1", "NamedBarrier", ""),
    "OpMemoryNamedBarrier": ("IdRef IdScope IdMemorySemantics", "1.1", "NamedBarrier", ""),
    "OpModuleProcessed": ("LiteralString", "1.1", "", ""),
    "OpExecutionModeId": ("IdRef ExecutionMode", "1.2", "", ""),
    "OpDecorateId": ("IdRef Decoration", "1.2", "", "SPV_GOOGLE_hlsl_functionality1"),
    "OpGroupNonUniformElect": ("IdResultType IdResult IdScope", "1.3", "GroupNonUniform", ""),
    "OpGroupNonUniformAll": ("IdResultType IdResult IdScope IdRef", "1.3", "GroupNonUniformVote", ""),
    "OpGroupNonUniformAny": ("IdResultType IdResult IdScope IdRef", "1.3", "GroupNonUniformVote", ""),
    "OpGroupNonUniformAllEqual": ("IdResultType IdResult IdScope IdRef", "1.3", "GroupNonUniformVote", ""),
    "OpGroupNonUniformBroadcast": ("IdResultType IdResult IdScope IdRef IdRef", "1.3", "GroupNonUniformBallot", ""),
    "OpGroupNonUniformBroadcastFirst": ("IdResultType IdResult IdScope IdRef", "1.3", "GroupNonUniformBallot", ""),
    "OpGroupNonUniformBallot": ("IdResultType IdResult IdScope IdRef", "1.3", "GroupNonUniformBallot", ""),
    "OpGroupNonUniformInverseBallot": ("IdResultType IdResult IdScope IdRef", "1.3", "GroupNonUniformBallot", ""),
    "OpGroupNonUniformBallotBitExtract": ("IdResultType IdResult IdScope IdRef IdRef", "1.3", "GroupNonUniformBallot", ""),
    "OpGroupNonUniformBallotBitCount": ("IdResultType IdResult IdScope GroupOperation IdRef", "1.3", "GroupNonUniformBallot", ""),
    "OpGroupNonUniformBallotFindLSB": ("IdResultType IdResult IdScope IdRef", "1.3", "GroupNonUniformBallot", ""),
    "OpGroupNonUniformBallotFindMSB": ("IdResultType IdResult IdScope IdRef", "1.3", "GroupNonUniformBallot", ""),
    "OpGroupNonUniformShuffle": ("IdResultType IdResult IdScope IdRef IdRef", "1.3", "GroupNonUniformShuffle", ""),
    "OpGroupNonUniformShuffleXor": ("IdResultType IdResult IdScope IdRef IdRef", "1.3", "GroupNonUniformShuffle", ""),
    "OpGroupNonUniformShuffleUp": ("IdResultType IdResult IdScope IdRef IdRef", "1.3", "GroupNonUniformShuffleRelative", ""),
    "OpGroupNonUniformShuffleDown": ("IdResultType IdResult IdScope IdRef IdRef", "1.3", "GroupNonUniformShuffleRelative", ""),
    "OpGroupNonUniformIAdd": ("IdResultType IdResult IdScope GroupOperation IdRef IdRef?", "1.3", "GroupNonUniformArithmetic GroupNonUniformClustered", ""),
    "OpGroupNonUniformFAdd": ("IdResultType IdResult IdScope GroupOperation IdRef IdRef?", "1.3", "GroupNonUniformArithmetic GroupNonUniformClustered", ""),
    "OpGroupNonUniformIMul": ("IdResultType IdResult IdScope GroupOperation IdRef IdRef?", "1.3", "GroupNonUniformArithmetic GroupNonUniformClustered", ""),
    "OpGroupNonUniformFMul": ("IdResultType IdResult IdScope GroupOperation IdRef IdRef?", "1.3", "GroupNonUniformArithmetic GroupNonUniformClustered", ""),
    "OpGroupNonUniformSMin": ("IdResultType IdResult IdScope GroupOperation IdRef IdRef?", "1.3", "GroupNonUniformArithmetic GroupNonUniformClustered", ""),
    "OpGroupNonUniformUMin": ("IdResultType IdResult IdScope GroupOperation IdRef IdRef?", "1.3", "GroupNonUniformArithmetic GroupNonUniformClustered", ""),
    "OpGroupNonUniformFMin": ("IdResultType IdResult IdScope GroupOperation IdRef IdRef?", "1.3", "GroupNonUniformArithmetic GroupNonUniformClustered", ""),
    "OpGroupNonUniformSMax": ("IdResultType IdResult IdScope GroupOperation IdRef IdRef?", "1.3", "GroupNonUniformArithmetic GroupNonUniformClustered", ""),
    "OpGroupNonUniformUMax": ("IdResultType IdResult IdScope GroupOperation IdRef IdRef?", "1.3", "GroupNonUniformArithmetic GroupNonUniformClustered", ""),
    "OpGroupNonUniformFMax": ("IdResultType IdResult IdScope GroupOperation IdRef IdRef?", "1.3", "GroupNonUniformArithmetic GroupNonUniformClustered", ""),
    "OpGroupNonUniformBitwiseAnd": ("IdResultType IdResult IdScope GroupOperation IdRef IdRef?", "1.3", "GroupNonUniformArithmetic GroupNonUniformClustered", ""),
    "OpGroupNonUniformBitwiseOr": ("IdResultType IdResult IdScope GroupOperation IdRef IdRef?", "1.3", "GroupNonUniformArithmetic GroupNonUniformClustered", ""),
    "OpGroupNonUniformBitwiseXor": ("IdResultType IdResult IdScope GroupOperation IdRef IdRef?", "1.3", "GroupNonUniformArithmetic GroupNonUniformClustered", ""),
    "OpGroupNonUniformLogicalAnd": ("IdResultType IdResult IdScope GroupOperation IdRef IdRef?", "1.3", "GroupNonUniformArithmetic GroupNonUniformClustered", ""),
    "OpGroupNonUniformLogicalOr": ("IdResultType IdResult IdScope GroupOperation IdRef IdRef?", "1.3", "GroupNonUniformArithmetic GroupNonUniformClustered", ""),
    "OpGroupNonUniformLogicalXor": ("IdResultType IdResult IdScope GroupOperation IdRef IdRef?", "1.3", "GroupNonUniformArithmetic GroupNonUniformClustered", ""),
    "OpCopyLogical": ("IdResultType IdResult IdRef", "1.4", "", ""),
    "OpPtrEqual": ("IdResultType IdResult IdRef IdRef", "1.4", "", ""),
    "OpPtrNotEqual": ("IdResultType IdResult IdRef IdRef", "1.4", "", ""),
    "OpPtrDiff": ("IdResultType IdResult IdRef IdRef", "1.4", "Addresses", ""),
    "OpGroupNonUniformRotateKHR": ("IdResultType IdResult IdScope IdRef IdRef IdRef?", "", "GroupNonUniformRotateKHR", ""),
    "OpSDot": ("IdResultType IdResult IdRef IdRef PackedVectorFormat?", "1.6", "DotProduct", "SPV_KHR_integer_dot_product"),
    "OpUDot": ("IdResultType IdResult IdRef IdRef PackedVectorFormat?", "1.6", "DotProduct", "SPV_KHR_integer_dot_product"),
    "OpSUDot": ("IdResultType IdResult IdRef IdRef PackedVectorFormat?", "1.6", "DotProduct", "SPV_KHR_integer_dot_product"),
    "OpSDotAccSat": ("IdResultType IdResult IdRef IdRef IdRef PackedVectorFormat?", "1.6", "DotProduct", "SPV_KHR_integer_dot_product"),
    "OpUDotAccSat": ("IdResultType IdResult IdRef IdRef IdRef PackedVectorFormat?", "1.6", "DotProduct", "SPV_KHR_integer_dot_product"),
    "OpSUDotAccSat": ("IdResultType IdResult IdRef IdRef IdRef PackedVectorFormat?", "1.6", "DotProduct", "SPV_KHR_integer_dot_product"),
    "OpReadClockKHR": ("IdResultType IdResult IdScope", "", "ShaderClockKHR", ""),
    "OpAtomicFMinEXT": ("IdResultType IdResult IdRef IdScope IdMemorySemantics IdRef", "", "AtomicFloat16MinMaxEXT AtomicFloat32MinMaxEXT AtomicFloat64MinMaxEXT", ""),
    "OpAtomicFMaxEXT": ("IdResultType IdResult IdRef IdScope IdMemorySemantics IdRef", "", "AtomicFloat16MinMaxEXT AtomicFloat32MinMaxEXT AtomicFloat64MinMaxEXT", ""),
    "OpAssumeTrueKHR": ("IdRef", "", "ExpectAssumeKHR", "SPV_KHR_expect_assume"),
    "OpExpectKHR": ("IdResultType IdResult IdRef IdRef", "", "ExpectAssumeKHR", "SPV_KHR_expect_assume"),
    "OpDecorateString": ("IdRef Decoration", "1.4", "", "SPV_GOOGLE_decorate_string SPV_GOOGLE_hlsl_functionality1"),
    "OpMemberDecorateString": ("IdRef LiteralInteger Decoration", "1.4", "", "SPV_GOOGLE_decorate_string SPV_GOOGLE_hlsl_functionality1"),
    "OpAtomicFAddEXT": ("IdResultType IdResult IdRef IdScope IdMemorySemantics IdRef", "", "AtomicFloat16AddEXT AtomicFloat32AddEXT AtomicFloat64AddEXT", "SPV_EXT_shader_atomic_float_add"),
    "OpGroupIMulKHR": ("IdResultType IdResult IdScope GroupOperation IdRef", "", "GroupUniformArithmeticKHR", ""),
    "OpGroupFMulKHR": ("IdResultType IdResult IdScope GroupOperation IdRef", "", "GroupUniformArithmeticKHR", ""),
    "OpGroupBitwiseAndKHR": ("IdResultType IdResult IdScope GroupOperation IdRef", "", "GroupUniformArithmeticKHR", ""),
    "OpGroupBitwiseOrKHR": ("IdResultType IdResult IdScope GroupOperation IdRef", "", "GroupUniformArithmeticKHR", ""),
    "OpGroupBitwiseXorKHR": ("IdResultType IdResult IdScope GroupOperation IdRef", "", "GroupUniformArithmeticKHR", ""),
    "OpGroupLogicalAndKHR": ("IdResultType IdResult IdScope GroupOperation IdRef", "", "GroupUniformArithmeticKHR", ""),
    "OpGroupLogicalOrKHR": ("IdResultType IdResult IdScope GroupOperation IdRef", "", "GroupUniformArithmeticKHR", ""),
    "OpGroupLogicalXorKHR": ("IdResultType IdResult IdScope GroupOperation IdRef", "", "GroupUniformArithmeticKHR", ""),
}

# By kind and name: the value, and then as for an instruction.
ENUMERANTS: dict[str, dict[str, tuple[int, str, str, str, str]]] = {
    "AccessQualifier": {
        "ReadOnly": (0, "", "1.0", "Kernel", ""),
        "WriteOnly": (1, "", "1.0", "Kernel", ""),
        "ReadWrite": (2, "", "1.0", "Kernel", ""),
    },
    "AddressingModel": {
        "Logical": (0, "", "1.0", "", ""),
        "Physical32": (1, "", "1.0", "Addresses", ""),
        "Physical64": (2, "", "1.0", "Addresses", ""),
    },
    "BuiltIn": {
        "NumWorkgroups": (24, "", "1.0", "", ""),
        "WorkgroupSize": (25, "", "1.0", "", ""),
        "WorkgroupId": (26, "", "1.0", "", ""),
        "LocalInvocationId": (27, "", "1.0", "", ""),
        "GlobalInvocationId": (28, "", "1.0", "", ""),
        "LocalInvocationIndex": (29, "", "1.0", "", ""),
        "WorkDim": (30, "", "1.0", "Kernel", ""),
        "GlobalSize": (31, "", "1.0", "Kernel", ""),
        "EnqueuedWorkgroupSize": (32, "", "1.0", "Kernel", ""),
        "GlobalOffset": (33, "", "1.0", "Kernel", ""),
        "GlobalLinearId": (34, "", "1.0", "Kernel", ""),
        "SubgroupSize": (36, "", "1.0", "Kernel GroupNonUniform", ""),
        "SubgroupMaxSize": (37, "", "1.0", "Kernel", ""),
        "NumSubgroups": (38, "", "1.0", "Kernel GroupNonUniform", ""),
        "NumEnqueuedSubgroups": (39, "", "1.0", "Kernel", ""),
        "SubgroupId": (40, "", "1.0", "Kernel GroupNonUniform", ""),
        "SubgroupLocalInvocationId": (41, "", "1.0", "Kernel GroupNonUniform", ""),
        "SubgroupEqMask": (4416, "", "1.3", "GroupNonUniformBallot", "SPV_KHR_shader_ballot"),
        "SubgroupGeMask": (4417, "", "1.3", "GroupNonUniformBallot", "SPV_KHR_shader_ballot"),
        "SubgroupGtMask": (4418, "", "1.3", "GroupNonUniformBallot", "SPV_KHR_shader_ballot"),
        "SubgroupLeMask": (4419, "", "1.3", "GroupNonUniformBallot", "SPV_KHR_shader_ballot"),
        "SubgroupLtMask": (4420, "", "1.3", "GroupNonUniformBallot", "SPV_KHR_shader_ballot"),
    },
    "Decoration": {
        "SpecId": (1, "LiteralInteger", "1.0", "Kernel", ""),
        "CPacked": (10, "", "1.0", "Kernel", ""),
        "BuiltIn": (11, "BuiltIn", "1.0", "", ""),
        "Restrict": (19, "", "1.0", "", ""),
        "Aliased": (20, "", "1.0", "", ""),
        "Volatile": (21, "", "1.0", "", ""),
        "Constant": (22, "", "1.0", "Kernel", ""),
        "Coherent": (23, "", "1.0", "", ""),
        "NonWritable": (24, "", "1.0", "", ""),
        "NonReadable": (25, "", "1.0", "", ""),
        "Uniform": (26, "", "1.0", "UniformDecoration", ""),
        "UniformId": (27, "IdScope", "1.4", "UniformDecoration", ""),
        "SaturatedConversion": (28, "", "1.0", "Kernel", ""),
        "FuncParamAttr": (38, "FunctionParameterAttribute", "1.0", "Kernel", ""),
        "FPRoundingMode": (39, "FPRoundingMode", "1.0", "", ""),
        "FPFastMathMode": (40, "FPFastMathMode", "1.0", "Kernel", ""),
        "LinkageAttributes": (41, "LiteralString LinkageType", "1.0", "Linkage", ""),
        "Alignment": (44, "LiteralInteger", "1.0", "Kernel", ""),
        "MaxByteOffset": (45, "LiteralInteger", "1.1", "Addresses", ""),
        "AlignmentId": (46, "IdRef", "1.2", "Kernel", ""),
        "MaxByteOffsetId": (47, "IdRef", "1.2", "Addresses", ""),
        "NoSignedWrap": (4469, "", "1.4", "", "SPV_KHR_no_integer_wrap_decoration"),
        "NoUnsignedWrap": (4470, "", "1.4", "", "SPV_KHR_no_integer_wrap_decoration"),
        "CounterBuffer": (5634, "IdRef", "1.4", "", "SPV_GOOGLE_hlsl_functionality1"),
        "UserSemantic": (5635, "LiteralString", "1.4", "", "SPV_GOOGLE_hlsl_functionality1"),
    },
    "Dim": {
        "1D": (0, "", "1.0", "Sampled1D", ""),
        "2D": (1, "", "1.0", "", ""),
        "3D": (2, "", "1.0", "", ""),
        "Buffer": (5, "", "1.0", "SampledBuffer", ""),
    },
    "ExecutionMode": {
        "LocalSize": (17, "LiteralInteger LiteralInteger LiteralInteger", "1.0", "", ""),
        "LocalSizeHint": (18, "LiteralInteger LiteralInteger LiteralInteger", "1.0", "Kernel", ""),
        "VecTypeHint": (30, "LiteralInteger", "1.0", "Kernel", ""),
        "ContractionOff": (31, "", "1.0", "Kernel", ""),
        "Initializer": (33, "", "1.1", "Kernel", ""),
        "Finalizer": (34, "", "1.1", "Kernel", ""),
        "SubgroupSize": (35, "LiteralInteger", "1.1", "SubgroupDispatch", ""),
        "SubgroupsPerWorkgroup": (36, "LiteralInteger", "1.1", "SubgroupDispatch", ""),
        "SubgroupsPerWorkgroupId": (37, "IdRef", "1.2", "SubgroupDispatch", ""),
        "LocalSizeId": (38, "IdRef IdRef IdRef", "1.2", "", ""),
        "LocalSizeHintId": (39, "IdRef IdRef IdRef", "1.2", "Kernel", ""),
    },
    "ExecutionModel": {
        "Kernel": (6, "", "1.0", "Kernel", ""),
    },
    "FPEncoding": {
    },
    "FPFastMathMode": {
        "None": (0, "", "1.0", "", ""),
        "NotNaN": (1, "", "1.0", "", ""),
        "NotInf": (2, "", "1.0", "", ""),
        "NSZ": (4, "", "1.0", "", ""),
        "AllowRecip": (8, "", "1.0", "", ""),
        "Fast": (16, "", "1.0", "", ""),
    },
    "FPRoundingMode": {
        "RTE": (0, "", "1.0", "", ""),
        "RTZ": (1, "", "1.0", "", ""),
        "RTP": (2, "", "1.0", "", ""),
        "RTN": (3, "", "1.0", "", ""),
    },
    "FunctionControl": {
        "None": (0, "", "1.0", "", ""),
        "Inline": (1, "", "1.0", "", ""),
        "DontInline": (2, "", "1.0", "", ""),
        "Pure": (4, "", "1.0", "", ""),
        "Const": (8, "", "1.0", "", ""),
    },
    "FunctionParameterAttribute": {
        "Zext": (0, "", "1.0", "Kernel", ""),
        "Sext": (1, "", "1.0", "Kernel", ""),
        "ByVal": (2, "", "1.0", "Kernel", ""),
        "Sret": (3, "", "1.0", "Kernel", ""),
        "NoAlias": (4, "", "1.0", "Kernel", ""),
        "NoCapture": (5, "", "1.0", "Kernel", ""),
        "NoWrite": (6, "", "1.0", "Kernel", ""),
        "NoReadWrite": (7, "", "1.0", "Kernel", ""),
    },
    "GroupOperation": {
        "Reduce": (0, "", "1.0", "Kernel GroupNonUniformArithmetic GroupNonUniformBallot", ""),
        "InclusiveScan": (1, "", "1.0", "Kernel GroupNonUniformArithmetic GroupNonUniformBallot", ""),
        "ExclusiveScan": (2, "", "1.0", "Kernel GroupNonUniformArithmetic GroupNonUniformBallot", ""),
        "ClusteredReduce": (3, "", "1.3", "GroupNonUniformClustered", ""),
    },
    "ImageFormat": {
        "Unknown": (0, "", "1.0", "", ""),
    },
    "ImageOperands": {
        "None": (0, "", "1.0", "", ""),
        "Lod": (2, "IdRef", "1.0", "", ""),
        "Grad": (4, "IdRef IdRef", "1.0", "", ""),
        "ConstOffset": (8, "IdRef", "1.0", "", ""),
        "Sample": (64, "IdRef", "1.0", "", ""),
        "SignExtend": (4096, "", "1.4", "", ""),
        "ZeroExtend": (8192, "", "1.4", "", ""),
        "Nontemporal": (16384, "", "1.6", "", ""),
        "Offsets": (65536, "IdRef", "1.0", "", ""),
    },
    "KernelEnqueueFlags": {
        "NoWait": (0, "", "1.0", "Kernel", ""),
        "WaitKernel": (1, "", "1.0", "Kernel", ""),
        "WaitWorkGroup": (2, "", "1.0", "Kernel", ""),
    },
    "LinkageType": {
        "Export": (0, "", "1.0", "Linkage", ""),
        "Import": (1, "", "1.0", "Linkage", ""),
        "LinkOnceODR": (2, "", "", "Linkage", "SPV_KHR_linkonce_odr"),
    },
    "LoopControl": {
        "None": (0, "", "1.0", "", ""),
        "Unroll": (1, "", "1.0", "", ""),
        "DontUnroll": (2, "", "1.0", "", ""),
        "DependencyInfinite": (4, "", "1.1", "", ""),
        "DependencyLength": (8, "LiteralInteger", "1.1", "", ""),
        "MinIterations": (16, "LiteralInteger", "1.4", "", ""),
        "MaxIterations": (32, "LiteralInteger", "1.4", "", ""),
        "IterationMultiple": (64, "LiteralInteger", "1.4", "", ""),
        "PeelCount": (128, "LiteralInteger", "1.4", "", ""),
        "PartialCount": (256, "LiteralInteger", "1.4", "", ""),
        "MultipleWaitQueuesQCOM": (268435456, "LiteralInteger", "1.0", "", ""),
    },
    "MemoryAccess": {
        "None": (0, "", "1.0", "", ""),
        "Volatile": (1, "", "1.0", "", ""),
        "Aligned": (2, "LiteralInteger", "1.0", "", ""),
        "Nontemporal": (4, "", "1.0", "", ""),
    },
    "MemoryModel": {
        "OpenCL": (2, "", "1.0", "Kernel", ""),
    },
    "MemorySemantics": {
        "Relaxed": (0, "", "1.0", "", ""),
        "Acquire": (2, "", "1.0", "", ""),
        "Release": (4, "", "1.0", "", ""),
        "AcquireRelease": (8, "", "1.0", "", ""),
        "SequentiallyConsistent": (16, "", "1.0", "", ""),
        "SubgroupMemory": (128, "", "1.0", "", ""),
        "WorkgroupMemory": (256, "", "1.0", "", ""),
        "CrossWorkgroupMemory": (512, "", "1.0", "", ""),
        "ImageMemory": (2048, "", "1.0", "", ""),
    },
    "PackedVectorFormat": {
        "PackedVectorFormat4x8Bit": (0, "", "1.6", "", "SPV_KHR_integer_dot_product"),
    },
    "SamplerAddressingMode": {
        "None": (0, "", "1.0", "", ""),
        "ClampToEdge": (1, "", "1.0", "", ""),
        "Clamp": (2, "", "1.0", "", ""),
        "Repeat": (3, "", "1.0", "", ""),
        "RepeatMirrored": (4, "", "1.0", "", ""),
    },
    "SamplerFilterMode": {
        "Nearest": (0, "", "1.0", "", ""),
        "Linear": (1, "", "1.0", "", ""),
    },
    "Scope": {
        "CrossDevice": (0, "", "1.0", "", ""),
        "Device": (1, "", "1.0", "", ""),
        "Workgroup": (2, "", "1.0", "", ""),
        "Subgroup": (3, "", "1.0", "", ""),
        "Invocation": (4, "", "1.0", "", ""),
    },
    "SelectionControl": {
        "None": (0, "", "1.0", "", ""),
        "Flatten": (1, "", "1.0", "", ""),
        "DontFlatten": (2, "", "1.0", "", ""),
    },
    "SourceLanguage": {
        "Unknown": (0, "", "1.0", "", ""),
        "ESSL": (1, "", "1.0", "", ""),
        "GLSL": (2, "", "1.0", "", ""),
        "OpenCL_C": (3, "", "1.0", "", ""),
        "OpenCL_CPP": (4, "", "1.0", "", ""),
        "HLSL": (5, "", "1.0", "", ""),
        "CPP_for_OpenCL": (6, "", "1.0", "", ""),
        "SYCL": (7, "", "1.0", "", ""),
        "HERO_C": (8, "", "1.0", "", ""),
        "NZSL": (9, "", "1.0", "", ""),
        "WGSL": (10, "", "1.0", "", ""),
        "Slang": (11, "", "1.0", "", ""),
        "Zig": (12, "", "1.0", "", ""),
        "Rust": (13, "", "1.0", "", ""),
        "Pred": (14, "", "1.0", "", ""),
        "ApilaJai": (15, "", "1.0", "", ""),
    },
    "StorageClass": {
        "UniformConstant": (0, "", "1.0", "", ""),
        "Input": (1, "", "1.0", "", ""),
        "Workgroup": (4, "", "1.0", "", ""),
        "CrossWorkgroup": (5, "", "1.0", "", ""),
        "Function": (7, "", "1.0", "", ""),
        "Generic": (8, "", "1.0", "GenericPointer", ""),
        "Image": (11, "", "1.0", "", ""),
    },
}

# The instructions of OpenCL.std, by name: the number and the operands.
STD: dict[str, tuple[int, str]] = {
    "acos": (0, "IdRef"),
    "acosh": (1, "IdRef"),
    "acospi": (2, "IdRef"),
    "asin": (3, "IdRef"),
    "asinh": (4, "IdRef"),
    "asinpi": (5, "IdRef"),
    "atan": (6, "IdRef"),
    "atan2": (7, "IdRef IdRef"),
    "atanh": (8, "IdRef"),
    "atanpi": (9, "IdRef"),
    "atan2pi": (10, "IdRef IdRef"),
    "cbrt": (11, "IdRef"),
    "ceil": (12, "IdRef"),
    "copysign": (13, "IdRef IdRef"),
    "cos": (14, "IdRef"),
    "cosh": (15, "IdRef"),
    "cospi": (16, "IdRef"),
    "erfc": (17, "IdRef"),
    "erf": (18, "IdRef"),
    "exp": (19, "IdRef"),
    "exp2": (20, "IdRef"),
    "exp10": (21, "IdRef"),
    "expm1": (22, "IdRef"),
    "fabs": (23, "IdRef"),
    "fdim": (24, "IdRef IdRef"),
    "floor": (25, "IdRef"),
    "fma": (26, "IdRef IdRef IdRef"),
    "fmax": (27, "IdRef IdRef"),
    "fmin": (28, "IdRef IdRef"),
    "fmod": (29, "IdRef IdRef"),
    "fract": (30, "IdRef IdRef"),
    "frexp": (31, "IdRef IdRef"),
    "hypot": (32, "IdRef IdRef"),
    "ilogb": (33, "IdRef"),
    "ldexp": (34, "IdRef IdRef"),
    "lgamma": (35, "IdRef"),
    "lgamma_r": (36, "IdRef IdRef"),
    "log": (37, "IdRef"),
    "log2": (38, "IdRef"),
    "log10": (39, "IdRef"),
    "log1p": (40, "IdRef"),
    "logb": (41, "IdRef"),
    "mad": (42, "IdRef IdRef IdRef"),
    "maxmag": (43, "IdRef IdRef"),
    "minmag": (44, "IdRef IdRef"),
    "modf": (45, "IdRef IdRef"),
    "nan": (46, "IdRef"),
    "nextafter": (47, "IdRef IdRef"),
    "pow": (48, "IdRef IdRef"),
    "pown": (49, "IdRef IdRef"),
    "powr": (50, "IdRef IdRef"),
    "remainder": (51, "IdRef IdRef"),
    "remquo": (52, "IdRef IdRef IdRef"),
    "rint": (53, "IdRef"),
    "rootn": (54, "IdRef IdRef"),
    "round": (55, "IdRef"),
    "rsqrt": (56, "IdRef"),
    "sin": (57, "IdRef"),
    "sincos": (58, "IdRef IdRef"),
    "sinh": (59, "IdRef"),
    "sinpi": (60, "IdRef"),
    "sqrt": (61, "IdRef"),
    "tan": (62, "IdRef"),
    "tanh": (63, "IdRef"),
    "tanpi": (64, "IdRef"),
    "tgamma": (65, "IdRef"),
    "trunc": (66, "IdRef"),
    "half_cos": (67, "IdRef"),
    "half_divide": (68, "IdRef IdRef"),
    "half_exp": (69, "IdRef"),
    "half_exp2": (70, "IdRef"),
    "half_exp10": (71, "IdRef"),
    "half_log": (72, "IdRef"),
    "half_log2": (73, "IdRef"),
    "half_log10": (74, "IdRef"),
    "half_powr": (75, "IdRef IdRef"),
    "half_recip": (76, "IdRef"),
    "half_rsqrt": (77, "IdRef"),
    "half_sin": (78, "IdRef"),
    "half_sqrt": (79, "IdRef"),
    "half_tan": (80, "IdRef"),
    "native_cos": (81, "IdRef"),
    "native_divide": (82, "IdRef IdRef"),
    "native_exp": (83, "IdRef"),
    "native_exp2": (84, "IdRef"),
    "native_exp10": (85, "IdRef"),
    "native_log": (86, "IdRef"),
    "native_log2": (87, "IdRef"),
    "native_log10": (88, "IdRef"),
    "native_powr": (89, "IdRef IdRef"),
    "native_recip": (90, "IdRef"),
    "native_rsqrt": (91, "IdRef"),
    "native_sin": (92, "IdRef"),
    "native_sqrt": (93, "IdRef"),
    "native_tan": (94, "IdRef"),
    "fclamp": (95, "IdRef IdRef IdRef"),
    "degrees": (96, "IdRef"),
    "fmax_common": (97, "IdRef IdRef"),
    "fmin_common": (98, "IdRef IdRef"),
    "mix": (99, "IdRef IdRef IdRef"),
    "radians": (100, "IdRef"),
    "step": (101, "IdRef IdRef"),
    "smoothstep": (102, "IdRef IdRef IdRef"),
    "sign": (103, "IdRef"),
    "cross": (104, "IdRef IdRef"),
    "distance": (105, "IdRef IdRef"),
    "length": (106, "IdRef"),
    "normalize": (107, "IdRef"),
    "fast_distance": (108, "IdRef IdRef"),
    "fast_length": (109, "IdRef"),
    "fast_normalize": (110, "IdRef"),
    "s_abs": (141, "IdRef"),
    "s_abs_diff": (142, "IdRef IdRef"),
    "s_add_sat": (143, "IdRef IdRef"),
    "u_add_sat": (144, "IdRef IdRef"),
    "s_hadd": (145, "IdRef IdRef"),
    "u_hadd": (146, "IdRef IdRef"),
    "s_rhadd": (147, "IdRef IdRef"),
    "u_rhadd": (148, "IdRef IdRef"),
    "s_clamp": (149, "IdRef IdRef IdRef"),
    "u_clamp": (150, "IdRef IdRef IdRef"),
    "clz": (151, "IdRef"),
    "ctz": (152, "IdRef"),
    "s_mad_hi": (153, "IdRef IdRef IdRef"),
    "u_mad_sat": (154, "IdRef IdRef IdRef"),
    "s_mad_sat": (155, "IdRef IdRef IdRef"),
    "s_max": (156, "IdRef IdRef"),
    "u_max": (157, "IdRef IdRef"),
    "s_min": (158, "IdRef IdRef"),
    "u_min": (159, "IdRef IdRef"),
    "s_mul_hi": (160, "IdRef IdRef"),
    "rotate": (161, "IdRef IdRef"),
    "s_sub_sat": (162, "IdRef IdRef"),
    "u_sub_sat": (163, "IdRef IdRef"),
    "u_upsample": (164, "IdRef IdRef"),
    "s_upsample": (165, "IdRef IdRef"),
    "popcount": (166, "IdRef"),
    "s_mad24": (167, "IdRef IdRef IdRef"),
    "u_mad24": (168, "IdRef IdRef IdRef"),
    "s_mul24": (169, "IdRef IdRef"),
    "u_mul24": (170, "IdRef IdRef"),
    "vloadn": (171, "IdRef IdRef LiteralInteger"),
    "vstoren": (172, "IdRef IdRef IdRef"),
    "vload_half": (173, "IdRef IdRef"),
    "vload_halfn": (174, "IdRef IdRef LiteralInteger"),
    "vstore_half": (175, "IdRef IdRef IdRef"),
    "vstore_half_r": (176, "IdRef IdRef IdRef FPRoundingMode"),
    "vstore_halfn": (177, "IdRef IdRef IdRef"),
    "vstore_halfn_r": (178, "IdRef IdRef IdRef FPRoundingMode"),
    "vloada_halfn": (179, "IdRef IdRef LiteralInteger"),
    "vstorea_halfn": (180, "IdRef IdRef IdRef"),
    "vstorea_halfn_r": (181, "IdRef IdRef IdRef FPRoundingMode"),
    "shuffle": (182, "IdRef IdRef"),
    "shuffle2": (183, "IdRef IdRef IdRef"),
    "printf": (184, "IdRef IdRef*"),
    "prefetch": (185, "IdRef IdRef"),
    "bitselect": (186, "IdRef IdRef IdRef"),
    "select": (187, "IdRef IdRef IdRef"),
    "u_abs": (201, "IdRef"),
    "u_abs_diff": (202, "IdRef IdRef"),
    "u_mul_hi": (203, "IdRef IdRef"),
    "u_mad_hi": (204, "IdRef IdRef IdRef"),
}

# By number: the name, the version that has it, and the extensions that do.
CAPABILITIES: dict[int, tuple[str, str, str]] = {
    0: ("Matrix", "1.0", ""),
    1: ("Shader", "1.0", ""),
    2: ("Geometry", "1.0", ""),
    3: ("Tessellation", "1.0", ""),
    4: ("Addresses", "1.0", ""),
    5: ("Linkage", "1.0", ""),
    6: ("Kernel", "1.0", ""),
    7: ("Vector16", "1.0", ""),
    8: ("Float16Buffer", "1.0", ""),
    9: ("Float16", "1.0", ""),
    10: ("Float64", "1.0", ""),
    11: ("Int64", "1.0", ""),
    12: ("Int64Atomics", "1.0", ""),
    13: ("ImageBasic", "1.0", ""),
    14: ("ImageReadWrite", "1.0", ""),
    15: ("ImageMipmap", "1.0", ""),
    17: ("Pipes", "1.0", ""),
    18: ("Groups", "1.0", "SPV_AMD_shader_ballot"),
    19: ("DeviceEnqueue", "1.0", ""),
    20: ("LiteralSampler", "1.0", ""),
    21: ("AtomicStorage", "1.0", ""),
    22: ("Int16", "1.0", ""),
    23: ("TessellationPointSize", "1.0", ""),
    24: ("GeometryPointSize", "1.0", ""),
    25: ("ImageGatherExtended", "1.0", ""),
    27: ("StorageImageMultisample", "1.0", ""),
    28: ("UniformBufferArrayDynamicIndexing", "1.0", ""),
    29: ("SampledImageArrayDynamicIndexing", "1.0", ""),
    30: ("StorageBufferArrayDynamicIndexing", "1.0", ""),
    31: ("StorageImageArrayDynamicIndexing", "1.0", ""),
    32: ("ClipDistance", "1.0", ""),
    33: ("CullDistance", "1.0", ""),
    34: ("ImageCubeArray", "1.0", ""),
    35: ("SampleRateShading", "1.0", ""),
    36: ("ImageRect", "1.0", ""),
    37: ("SampledRect", "1.0", ""),
    38: ("GenericPointer", "1.0", ""),
    39: ("Int8", "1.0", ""),
    40: ("InputAttachment", "1.0", ""),
    41: ("SparseResidency", "1.0", ""),
    42: ("MinLod", "1.0", ""),
    43: ("Sampled1D", "1.0", ""),
    44: ("Image1D", "1.0", ""),
    45: ("SampledCubeArray", "1.0", ""),
    46: ("SampledBuffer", "1.0", ""),
    47: ("ImageBuffer", "1.0", ""),
    48: ("ImageMSArray", "1.0", ""),
    49: ("StorageImageExtendedFormats", "1.0", ""),
    50: ("ImageQuery", "1.0", ""),
    51: ("DerivativeControl", "1.0", ""),
    52: ("InterpolationFunction", "1.0", ""),
    53: ("TransformFeedback", "1.0", ""),
    54: ("GeometryStreams", "1.0", ""),
    55: ("StorageImageReadWithoutFormat", "1.0", ""),
    56: ("StorageImageWriteWithoutFormat", "1.0", ""),
    57: ("MultiViewport", "1.0", ""),
    58: ("SubgroupDispatch", "1.1", ""),
    59: ("NamedBarrier", "1.1", ""),
    60: ("PipeStorage", "1.1", ""),
    61: ("GroupNonUniform", "1.3", ""),
    62: ("GroupNonUniformVote", "1.3", ""),
    63: ("GroupNonUniformArithmetic", "1.3", ""),
    64: ("GroupNonUniformBallot", "1.3", ""),
    65: ("GroupNonUniformShuffle", "1.3", ""),
    66: ("GroupNonUniformShuffleRelative", "1.3", ""),
    67: ("GroupNonUniformClustered", "1.3", ""),
    68: ("GroupNonUniformQuad", "1.3", ""),
    69: ("ShaderLayer", "1.5", ""),
    70: ("ShaderViewportIndex", "1.5", ""),
    71: ("UniformDecoration", "1.6", ""),
    4165: ("CoreBuiltinsARM", "", "SPV_ARM_core_builtins"),
    4166: ("TileImageColorReadAccessEXT", "", "SPV_EXT_shader_tile_image"),
    4167: ("TileImageDepthReadAccessEXT", "", "SPV_EXT_shader_tile_image"),
    4168: ("TileImageStencilReadAccessEXT", "", "SPV_EXT_shader_tile_image"),
    4174: ("TensorsARM", "", "SPV_ARM_tensors"),
    4175: ("StorageTensorArrayDynamicIndexingARM", "", "SPV_ARM_tensors"),
    4176: ("StorageTensorArrayNonUniformIndexingARM", "", "SPV_ARM_tensors"),
    4191: ("GraphARM", "", "SPV_ARM_graph"),
    4201: ("CooperativeMatrixLayoutsARM", "", "SPV_ARM_cooperative_matrix_layouts"),
    4212: ("Float8EXT", "", "SPV_EXT_float8"),
    4213: ("Float8CooperativeMatrixEXT", "", "SPV_EXT_float8"),
    4228: ("Float6EXT", "", "SPV_EXT_ocp_microscaling_types"),
    4229: ("Float4EXT", "", "SPV_EXT_ocp_microscaling_types"),
    4230: ("Float8UnsignedE8M0EXT", "", "SPV_EXT_ocp_microscaling_types"),
    4231: ("MXInt8EXT", "", "SPV_EXT_ocp_microscaling_types"),
    4232: ("BitcastExtractEXT", "", "SPV_EXT_ocp_microscaling_types"),
    4422: ("FragmentShadingRateKHR", "", "SPV_KHR_fragment_shading_rate"),
    4423: ("SubgroupBallotKHR", "", "SPV_KHR_shader_ballot"),
    4427: ("DrawParameters", "1.3", "SPV_KHR_shader_draw_parameters"),
    4428: ("WorkgroupMemoryExplicitLayoutKHR", "", "SPV_KHR_workgroup_memory_explicit_layout"),
    4429: ("WorkgroupMemoryExplicitLayout8BitAccessKHR", "", "SPV_KHR_workgroup_memory_explicit_layout"),
    4430: ("WorkgroupMemoryExplicitLayout16BitAccessKHR", "", "SPV_KHR_workgroup_memory_explicit_layout"),
    4431: ("SubgroupVoteKHR", "", "SPV_KHR_subgroup_vote"),
    4433: ("StorageBuffer16BitAccess", "1.3", "SPV_KHR_16bit_storage"),
    4434: ("UniformAndStorageBuffer16BitAccess", "1.3", "SPV_KHR_16bit_storage"),
    4435: ("StoragePushConstant16", "1.3", "SPV_KHR_16bit_storage"),
    4436: ("StorageInputOutput16", "1.3", "SPV_KHR_16bit_storage"),
    4437: ("DeviceGroup", "1.3", "SPV_KHR_device_group"),
    4439: ("MultiView", "1.3", "SPV_KHR_multiview"),
    4441: ("VariablePointersStorageBuffer", "1.3", "SPV_KHR_variable_pointers"),
    4442: ("VariablePointers", "1.3", "SPV_KHR_variable_pointers"),
    4445: ("AtomicStorageOps", "", "SPV_KHR_shader_atomic_counter_ops"),
    4447: ("SampleMaskPostDepthCoverage", "", "SPV_KHR_post_depth_coverage"),
    4448: ("StorageBuffer8BitAccess", "1.5", "SPV_KHR_8bit_storage"),
    4449: ("UniformAndStorageBuffer8BitAccess", "1.5", "SPV_KHR_8bit_storage"),
    4450: ("StoragePushConstant8", "1.5", "SPV_KHR_8bit_storage"),
    4464: ("DenormPreserve", "1.4", "SPV_KHR_float_controls"),
    4465: ("DenormFlushToZero", "1.4", "SPV_KHR_float_controls"),
    4466: ("SignedZeroInfNanPreserve", "1.4", "SPV_KHR_float_controls"),
    4467: ("RoundingModeRTE", "1.4", "SPV_KHR_float_controls"),
    4468: ("RoundingModeRTZ", "1.4", "SPV_KHR_float_controls"),
    4471: ("RayQueryProvisionalKHR", "", "SPV_KHR_ray_query"),
    4472: ("RayQueryKHR", "", "SPV_KHR_ray_query"),
    4473: ("UntypedPointersKHR", "", "SPV_KHR_untyped_pointers"),
    4478: ("RayTraversalPrimitiveCullingKHR", "", "SPV_KHR_ray_query SPV_KHR_ray_tracing"),
    4479: ("RayTracingKHR", "", "SPV_KHR_ray_tracing"),
    4484: ("TextureSampleWeightedQCOM", "", "SPV_QCOM_image_processing"),
    4485: ("TextureBoxFilterQCOM", "", "SPV_QCOM_image_processing"),
    4486: ("TextureBlockMatchQCOM", "", "SPV_QCOM_image_processing"),
    4495: ("TileShadingQCOM", "", "SPV_QCOM_tile_shading"),
    4496: ("CooperativeMatrixConversionQCOM", "", "SPV_QCOM_cooperative_matrix_conversion"),
    4498: ("TextureBlockMatch2QCOM", "", "SPV_QCOM_image_processing2"),
    4539: ("MultipleWaitQueuesQCOM", "", "SPV_QCOM_multiple_wait_queues"),
    4543: ("ImageGatherLinearQCOM", "", "SPV_QCOM_image_processing3"),
    4544: ("ImageGatherExtendedModesQCOM", "", "SPV_QCOM_image_processing3"),
    5008: ("Float16ImageAMD", "", "SPV_AMD_gpu_shader_half_float_fetch"),
    5009: ("ImageGatherBiasLodAMD", "", "SPV_AMD_texture_gather_bias_lod"),
    5010: ("FragmentMaskAMD", "", "SPV_AMD_shader_fragment_mask"),
    5013: ("StencilExportEXT", "", "SPV_EXT_shader_stencil_export"),
    5015: ("ImageReadWriteLodAMD", "", "SPV_AMD_shader_image_load_store_lod"),
    5016: ("Int64ImageEXT", "", "SPV_EXT_shader_image_int64"),
    5055: ("ShaderClockKHR", "", "SPV_KHR_shader_clock"),
    5067: ("ShaderEnqueueAMDX", "", "SPV_AMDX_shader_enqueue"),
    5087: ("QuadControlKHR", "", "SPV_KHR_quad_control"),
    5112: ("Int4TypeINTEL", "", "SPV_INTEL_int4"),
    5114: ("Int4CooperativeMatrixINTEL", "", "SPV_INTEL_int4"),
    5116: ("BFloat16TypeKHR", "", "SPV_KHR_bfloat16"),
    5117: ("BFloat16DotProductKHR", "", "SPV_KHR_bfloat16"),
    5118: ("BFloat16CooperativeMatrixKHR", "", "SPV_KHR_bfloat16"),
    5120: ("AbortKHR", "", "SPV_KHR_abort"),
    5128: ("DescriptorHeapEXT", "", "SPV_EXT_descriptor_heap"),
    5146: ("ConstantDataKHR", "", "SPV_KHR_constant_data"),
    5156: ("PoisonFreezeKHR", "", "SPV_KHR_poison_freeze"),
    5181: ("WeakLinkageAMD", "", "SPV_AMD_weak_linkage"),
    5249: ("SampleMaskOverrideCoverageNV", "", "SPV_NV_sample_mask_override_coverage"),
    5251: ("GeometryShaderPassthroughNV", "", "SPV_NV_geometry_shader_passthrough"),
    5254: ("ShaderViewportIndexLayerEXT", "", "SPV_EXT_shader_viewport_index_layer SPV_NV_viewport_array2"),
    5255: ("ShaderViewportMaskNV", "", "SPV_NV_viewport_array2"),
    5259: ("ShaderStereoViewNV", "", "SPV_NV_stereo_view_rendering"),
    5260: ("PerViewAttributesNV", "", "SPV_NVX_multiview_per_view_attributes"),
    5265: ("FragmentFullyCoveredEXT", "", "SPV_EXT_fragment_fully_covered"),
    5266: ("MeshShadingNV", "", "SPV_NV_mesh_shader"),
    5282: ("ImageFootprintNV", "", "SPV_NV_shader_image_footprint"),
    5283: ("MeshShadingEXT", "", "SPV_EXT_mesh_shader"),
    5284: ("FragmentBarycentricKHR", "", "SPV_NV_fragment_shader_barycentric SPV_KHR_fragment_shader_barycentric"),
    5288: ("ComputeDerivativeGroupQuadsKHR", "", "SPV_NV_compute_shader_derivatives SPV_KHR_compute_shader_derivatives"),
    5291: ("FragmentDensityEXT", "", "SPV_EXT_fragment_invocation_density SPV_NV_shading_rate"),
    5297: ("GroupNonUniformPartitionedEXT", "", "SPV_NV_shader_subgroup_partitioned SPV_EXT_shader_subgroup_partitioned"),
    5301: ("ShaderNonUniform", "1.5", "SPV_EXT_descriptor_indexing"),
    5302: ("RuntimeDescriptorArray", "1.5", "SPV_EXT_descriptor_indexing"),
    5303: ("InputAttachmentArrayDynamicIndexing", "1.5", "SPV_EXT_descriptor_indexing"),
    5304: ("UniformTexelBufferArrayDynamicIndexing", "1.5", "SPV_EXT_descriptor_indexing"),
    5305: ("StorageTexelBufferArrayDynamicIndexing", "1.5", "SPV_EXT_descriptor_indexing"),
    5306: ("UniformBufferArrayNonUniformIndexing", "1.5", "SPV_EXT_descriptor_indexing"),
    5307: ("SampledImageArrayNonUniformIndexing", "1.5", "SPV_EXT_descriptor_indexing"),
    5308: ("StorageBufferArrayNonUniformIndexing", "1.5", "SPV_EXT_descriptor_indexing"),
    5309: ("StorageImageArrayNonUniformIndexing", "1.5", "SPV_EXT_descriptor_indexing"),
    5310: ("InputAttachmentArrayNonUniformIndexing", "1.5", "SPV_EXT_descriptor_indexing"),
    5311: ("UniformTexelBufferArrayNonUniformIndexing", "1.5", "SPV_EXT_descriptor_indexing"),
    5312: ("StorageTexelBufferArrayNonUniformIndexing", "1.5", "SPV_EXT_descriptor_indexing"),
    5336: ("RayTracingPositionFetchKHR", "", "SPV_KHR_ray_tracing_position_fetch"),
    5340: ("RayTracingNV", "", "SPV_NV_ray_tracing"),
    5341: ("RayTracingMotionBlurNV", "", "SPV_NV_ray_tracing_motion_blur"),
    5345: ("VulkanMemoryModel", "1.5", "SPV_KHR_vulkan_memory_model"),
    5346: ("VulkanMemoryModelDeviceScope", "1.5", "SPV_KHR_vulkan_memory_model"),
    5347: ("PhysicalStorageBufferAddresses", "1.5", "SPV_EXT_physical_storage_buffer SPV_KHR_physical_storage_buffer"),
    5350: ("ComputeDerivativeGroupLinearKHR", "", "SPV_NV_compute_shader_derivatives SPV_KHR_compute_shader_derivatives"),
    5353: ("RayTracingProvisionalKHR", "", "SPV_KHR_ray_tracing"),
    5357: ("CooperativeMatrixNV", "", "SPV_NV_cooperative_matrix"),
    5363: ("FragmentShaderSampleInterlockEXT", "", "SPV_EXT_fragment_shader_interlock"),
    5372: ("FragmentShaderShadingRateInterlockEXT", "", "SPV_EXT_fragment_shader_interlock"),
    5373: ("ShaderSMBuiltinsNV", "", "SPV_NV_shader_sm_builtins"),
    5378: ("FragmentShaderPixelInterlockEXT", "", "SPV_EXT_fragment_shader_interlock"),
    5379: ("DemoteToHelperInvocation", "1.6", "SPV_EXT_demote_to_helper_invocation"),
    5380: ("DisplacementMicromapNV", "", "SPV_NV_displacement_micromap"),
    5381: ("RayTracingOpacityMicromapKHR", "", "SPV_KHR_opacity_micromap SPV_EXT_opacity_micromap"),
    5383: ("ShaderInvocationReorderNV", "", "SPV_NV_shader_invocation_reorder"),
    5388: ("ShaderInvocationReorderEXT", "", "SPV_EXT_shader_invocation_reorder"),
    5390: ("BindlessTextureNV", "", "SPV_NV_bindless_texture"),
    5391: ("RayQueryPositionFetchKHR", "", "SPV_KHR_ray_tracing_position_fetch"),
    5394: ("CooperativeVectorNV", "", "SPV_NV_cooperative_vector"),
    5404: ("AtomicFloat16VectorNV", "", "SPV_NV_shader_atomic_fp16_vector"),
    5409: ("RayTracingDisplacementMicromapNV", "", "SPV_NV_displacement_micromap"),
    5414: ("RawAccessChainsNV", "", "SPV_NV_raw_access_chains"),
    5418: ("RayTracingSpheresGeometryNV", "", "SPV_NV_linear_swept_spheres"),
    5419: ("RayTracingLinearSweptSpheresGeometryNV", "", "SPV_NV_linear_swept_spheres"),
    5423: ("PushConstantBanksNV", "", "SPV_NV_push_constant_bank"),
    5425: ("LongVectorEXT", "", "SPV_EXT_long_vector"),
    5426: ("Shader64BitIndexingEXT", "", "SPV_EXT_shader_64bit_indexing"),
    5429: ("CooperativeMatrixConversionsEXT", "", "SPV_EXT_cooperative_matrix_maintenance1"),
    5430: ("CooperativeMatrixReductionsEXT", "", "SPV_EXT_cooperative_matrix_maintenance1 SPV_NV_cooperative_matrix2"),
    5431: ("CooperativeMatrixConversionsNV", "", "SPV_NV_cooperative_matrix2"),
    5432: ("CooperativeMatrixPerElementOperationsEXT", "", "SPV_EXT_cooperative_matrix_maintenance1 SPV_NV_cooperative_matrix2"),
    5433: ("CooperativeMatrixTensorAddressingNV", "", "SPV_NV_cooperative_matrix2"),
    5434: ("CooperativeMatrixBlockLoadsNV", "", "SPV_NV_cooperative_matrix2"),
    5435: ("CooperativeVectorTrainingNV", "", "SPV_NV_cooperative_vector"),
    5437: ("RayTracingClusterAccelerationStructureNV", "", "SPV_NV_cluster_acceleration_structure"),
    5438: ("CooperativeMatrixGetCoordinateEXT", "", "SPV_EXT_cooperative_matrix_maintenance1"),
    5439: ("TensorAddressingNV", "", "SPV_NV_tensor_addressing"),
    5447: ("CooperativeMatrixDecodeVectorNV", "", "SPV_NV_cooperative_matrix_decode_vector"),
    5568: ("SubgroupShuffleINTEL", "", "SPV_INTEL_subgroups"),
    5569: ("SubgroupBufferBlockIOINTEL", "", "SPV_INTEL_subgroups"),
    5570: ("SubgroupImageBlockIOINTEL", "", "SPV_INTEL_subgroups"),
    5579: ("SubgroupImageMediaBlockIOINTEL", "", "SPV_INTEL_media_block_io"),
    5582: ("RoundToInfinityINTEL", "", "SPV_INTEL_float_controls2"),
    5583: ("FloatingPointModeINTEL", "", "SPV_INTEL_float_controls2"),
    5584: ("IntegerFunctions2INTEL", "", "SPV_INTEL_shader_integer_functions2"),
    5603: ("FunctionPointersINTEL", "", "SPV_INTEL_function_pointers"),
    5604: ("IndirectReferencesINTEL", "", "SPV_INTEL_function_pointers"),
    5606: ("AsmINTEL", "", "SPV_INTEL_inline_assembly"),
    5612: ("AtomicFloat32MinMaxEXT", "", "SPV_EXT_shader_atomic_float_min_max"),
    5613: ("AtomicFloat64MinMaxEXT", "", "SPV_EXT_shader_atomic_float_min_max"),
    5616: ("AtomicFloat16MinMaxEXT", "", "SPV_EXT_shader_atomic_float_min_max"),
    5617: ("VectorComputeINTEL", "", "SPV_INTEL_vector_compute"),
    5619: ("VectorAnyINTEL", "", "SPV_INTEL_vector_compute"),
    5629: ("ExpectAssumeKHR", "", "SPV_KHR_expect_assume"),
    5696: ("SubgroupAvcMotionEstimationINTEL", "", "SPV_INTEL_device_side_avc_motion_estimation"),
    5697: ("SubgroupAvcMotionEstimationIntraINTEL", "", "SPV_INTEL_device_side_avc_motion_estimation"),
    5698: ("SubgroupAvcMotionEstimationChromaINTEL", "", "SPV_INTEL_device_side_avc_motion_estimation"),
    5817: ("VariableLengthArrayINTEL", "", "SPV_INTEL_variable_length_array"),
    5821: ("FunctionFloatControlINTEL", "", "SPV_INTEL_float_controls2"),
    5824: ("FPGAMemoryAttributesALTERA", "", "SPV_ALTERA_fpga_memory_attributes SPV_INTEL_fpga_memory_attributes"),
    5837: ("FPFastMathModeINTEL", "", "SPV_INTEL_fp_fast_math_mode"),
    5844: ("ArbitraryPrecisionIntegersALTERA", "", "SPV_ALTERA_arbitrary_precision_integers SPV_INTEL_arbitrary_precision_integers"),
    5845: ("ArbitraryPrecisionFloatingPointALTERA", "", "SPV_ALTERA_arbitrary_precision_floating_point SPV_INTEL_arbitrary_precision_floating_point"),
    5886: ("UnstructuredLoopControlsINTEL", "", "SPV_INTEL_unstructured_loop_controls"),
    5888: ("FPGALoopControlsALTERA", "", "SPV_ALTERA_fpga_loop_controls SPV_INTEL_fpga_loop_controls"),
    5892: ("KernelAttributesINTEL", "", "SPV_INTEL_kernel_attributes"),
    5897: ("FPGAKernelAttributesINTEL", "", "SPV_INTEL_kernel_attributes"),
    5898: ("FPGAMemoryAccessesALTERA", "", "SPV_ALTERA_fpga_memory_accesses SPV_INTEL_fpga_memory_accesses"),
    5904: ("FPGAClusterAttributesALTERA", "", "SPV_ALTERA_fpga_cluster_attributes SPV_INTEL_fpga_cluster_attributes"),
    5906: ("LoopFuseALTERA", "", "SPV_ALTERA_loop_fuse SPV_INTEL_loop_fuse"),
    5908: ("FPGADSPControlALTERA", "", "SPV_ALTERA_fpga_dsp_control SPV_INTEL_fpga_dsp_control"),
    5910: ("MemoryAccessAliasingINTEL", "", "SPV_INTEL_memory_access_aliasing"),
    5916: ("FPGAInvocationPipeliningAttributesALTERA", "", "SPV_ALTERA_fpga_invocation_pipelining_attributes SPV_INTEL_fpga_invocation_pipelining_attributes"),
    5920: ("FPGABufferLocationALTERA", "", "SPV_ALTERA_fpga_buffer_location SPV_INTEL_fpga_buffer_location"),
    5922: ("ArbitraryPrecisionFixedPointALTERA", "", "SPV_ALTERA_arbitrary_precision_fixed_point SPV_INTEL_arbitrary_precision_fixed_point"),
    5935: ("USMStorageClassesALTERA", "", "SPV_ALTERA_usm_storage_classes SPV_INTEL_usm_storage_classes"),
    5939: ("RuntimeAlignedAttributeALTERA", "", "SPV_ALTERA_runtime_aligned SPV_INTEL_runtime_aligned"),
    5943: ("IOPipesALTERA", "", "SPV_ALTERA_io_pipes SPV_INTEL_io_pipes"),
    5945: ("BlockingPipesALTERA", "", "SPV_ALTERA_blocking_pipes SPV_INTEL_blocking_pipes"),
    5948: ("FPGARegALTERA", "", "SPV_ALTERA_fpga_reg SPV_INTEL_fpga_reg"),
    6016: ("DotProductInputAll", "1.6", "SPV_KHR_integer_dot_product"),
    6017: ("DotProductInput4x8Bit", "1.6", "SPV_KHR_integer_dot_product"),
    6018: ("DotProductInput4x8BitPacked", "1.6", "SPV_KHR_integer_dot_product"),
    6019: ("DotProduct", "1.6", "SPV_KHR_integer_dot_product"),
    6020: ("RayCullMaskKHR", "", "SPV_KHR_ray_cull_mask"),
    6022: ("CooperativeMatrixKHR", "", "SPV_KHR_cooperative_matrix"),
    6024: ("ReplicatedCompositesEXT", "", "SPV_EXT_replicated_composites"),
    6025: ("BitInstructions", "", "SPV_KHR_bit_instructions"),
    6026: ("GroupNonUniformRotateKHR", "", "SPV_KHR_subgroup_rotate"),
    6029: ("FloatControls2", "", "SPV_KHR_float_controls2"),
    6030: ("FMAKHR", "", "SPV_KHR_fma"),
    6032: ("RayTracingOpacityMicromapExecutionModeKHR", "", "SPV_KHR_opacity_micromap"),
    6033: ("AtomicFloat32AddEXT", "", "SPV_EXT_shader_atomic_float_add"),
    6034: ("AtomicFloat64AddEXT", "", "SPV_EXT_shader_atomic_float_add"),
    6089: ("LongCompositesINTEL", "", "SPV_INTEL_long_composites"),
    6094: ("OptNoneEXT", "", "SPV_EXT_optnone SPV_INTEL_optnone"),
    6095: ("AtomicFloat16AddEXT", "", "SPV_EXT_shader_atomic_float16_add"),
    6114: ("DebugInfoModuleINTEL", "", "SPV_INTEL_debug_module"),
    6115: ("BFloat16ConversionINTEL", "", "SPV_INTEL_bfloat16_conversion"),
    6141: ("SplitBarrierEXT", "", "SPV_EXT_split_barrier SPV_INTEL_split_barrier"),
    6144: ("ArithmeticFenceEXT", "", "SPV_EXT_arithmetic_fence"),
    6150: ("FPGAClusterAttributesV2ALTERA", "", "SPV_ALTERA_fpga_cluster_attributes SPV_INTEL_fpga_cluster_attributes"),
    6161: ("FPGAKernelAttributesv2INTEL", "", "SPV_INTEL_kernel_attributes"),
    6162: ("TaskSequenceALTERA", "", "SPV_ALTERA_task_sequence SPV_INTEL_task_sequence"),
    6169: ("FPMaxErrorINTEL", "", "SPV_INTEL_fp_max_error"),
    6171: ("FPGALatencyControlALTERA", "", "SPV_ALTERA_fpga_latency_control SPV_INTEL_fpga_latency_control"),
    6174: ("FPGAArgumentInterfacesALTERA", "", "SPV_ALTERA_fpga_argument_interfaces SPV_INTEL_fpga_argument_interfaces"),
    6187: ("GlobalVariableHostAccessINTEL", "", "SPV_INTEL_global_variable_host_access"),
    6189: ("GlobalVariableFPGADecorationsALTERA", "", "SPV_ALTERA_global_variable_fpga_decorations SPV_INTEL_global_variable_fpga_decorations"),
    6220: ("SubgroupBufferPrefetchINTEL", "", "SPV_INTEL_subgroup_buffer_prefetch"),
    6228: ("Subgroup2DBlockIOINTEL", "", "SPV_INTEL_2d_block_io"),
    6229: ("Subgroup2DBlockTransformINTEL", "", "SPV_INTEL_2d_block_io"),
    6230: ("Subgroup2DBlockTransposeINTEL", "", "SPV_INTEL_2d_block_io"),
    6236: ("SubgroupMatrixMultiplyAccumulateINTEL", "", "SPV_INTEL_subgroup_matrix_multiply_accumulate"),
    6241: ("TernaryBitwiseFunctionINTEL", "", "SPV_INTEL_ternary_bitwise_function"),
    6243: ("UntypedVariableLengthArrayINTEL", "", "SPV_INTEL_variable_length_array"),
    6245: ("SpecConditionalINTEL", "", "SPV_INTEL_function_variants"),
    6246: ("FunctionVariantsINTEL", "", "SPV_INTEL_function_variants"),
    6257: ("PredicatedIOINTEL", "", "SPV_INTEL_predicated_io"),
    6265: ("RoundedDivideSqrtINTEL", "", "SPV_INTEL_rounded_divide_sqrt"),
    6400: ("GroupUniformArithmeticKHR", "", "SPV_KHR_uniform_group_instructions"),
    6425: ("TensorFloat32RoundingINTEL", "", "SPV_INTEL_tensor_float32_conversion"),
    6427: ("MaskedGatherScatterINTEL", "", "SPV_INTEL_masked_gather_scatter"),
    6441: ("CacheControlsINTEL", "", "SPV_INTEL_cache_controls"),
    6460: ("RegisterLimitsINTEL", "", "SPV_INTEL_maximum_registers"),
    6528: ("BindlessImagesINTEL", "", "SPV_INTEL_bindless_images"),
    6912: ("DotProductFloat16AccFloat32VALVE", "", "SPV_VALVE_mixed_float_dot_product"),
    6913: ("DotProductFloat16AccFloat16VALVE", "", "SPV_VALVE_mixed_float_dot_product"),
    6914: ("DotProductBFloat16AccVALVE", "", "SPV_VALVE_mixed_float_dot_product"),
    6915: ("DotProductFloat8AccFloat32VALVE", "", "SPV_VALVE_mixed_float_dot_product"),
    7041: ("IntrinsicSAMSUNG", "", "SPV_SAMSUNG_intrinsic"),
}
