"""OpenCL's calls, built-in functions, opcodes and extensions, each with what provides it.

The built-in functions are those of OpenCL C 3.1, and of the extensions that clcts has suites for.
"""

import re

from clcts.harness.cl import facts
from clcts.harness.values.spirv.environment import REQUIRED
from clcts.harness.values.spirv.grammar import INSTRUCTIONS, STD

CORE = "core"
STD_PREFIX = "OpenCL.std."

_MACROS = {
    "WIDTH": "{,2,3,4,8,16}",
    "LANES": "{2,3,4,8,16}",
    "ROUND": "{,_rte,_rtz,_rtp,_rtn}",
    "WHOLE": "{,u}{char,short,int,long}",
    "COLLECT": "{reduce,scan_inclusive,scan_exclusive}",
    "BITWISE": "{mul,and,or,xor,logical_and,logical_or,logical_xor}",
    "OLD": "{add,sub,xchg,inc,dec,cmpxchg}",
}
_BUILT_INS = {
    CORE: """
        get_{work_dim,num_groups,group_id,enqueued_local_size} get_global_offset
        get_{global,local}_{size,id,linear_id} get_{,max_}sub_group_size
        get_{,enqueued_}num_sub_groups get_sub_group_{,local_}id
        {,a}{cos,sin,tan}{,h,pi} atan2{,pi} cbrt ceil copysign erf{,c} exp{,2,10,m1} fabs fdim floor
        fma fmax fmin fmod fract frexp hypot ilogb ldexp lgamma{,_r} log{,2,10,1p,b} mad modf nan
        {max,min}mag nextafter pow{,n,r} remainder remquo rint rootn round {,r}sqrt sincos tgamma
        trunc
        {half,native}_{cos,divide,exp,exp2,exp10,log,log2,log10,powr,recip,rsqrt,sin,sqrt,tan}
        abs{,_diff} {add,sub,mad}_sat {,r}hadd clamp clz ctz {mad,mul}{_hi,24} max min rotate
        upsample popcount degrees mix radians {,smooth}step sign cross dot
        {,fast_}{distance,length,normalize} is{,not}equal is{greater,less}{,equal} islessgreater
        is{finite,inf,nan,normal,ordered,unordered} signbit any all {,bit}select
        v{load,store}LANES vload_halfWIDTH vloada_halfLANES vstore_halfWIDTHROUND
        vstorea_halfLANESROUND convert_WHOLEWIDTH{,_sat}ROUND convert_{float,double}WIDTHROUND
        as_{WHOLE,float,double}WIDTH as_{size,ptrdiff,intptr,uintptr}_t
        {,work_group_,sub_group_}barrier {,read_,write_}mem_fence to_{global,local,private}
        get_fence async_work_group_{,strided_}copy wait_group_events prefetch
        atomic_{OLD,min,max,and,or,xor} atomic_init atomic_work_item_fence
        atomic_{store,load,exchange,flag_test_and_set,flag_clear}{,_explicit}
        atomic_compare_exchange_{strong,weak}{,_explicit}
        atomic_fetch_{add,sub,or,xor,and,min,max}{,_explicit} vec_step shuffle{,2} printf
        {read,write}_image{f,i,ui}
        get_image_{width,height,depth,dim,array_size,channel_data_type,channel_order}
        {work,sub}_group_{all,any,broadcast,COLLECT_{add,min,max}}
        {read,write}_pipe {,work_group_,sub_group_}{reserve,commit}_{read,write}_pipe
        is_valid_reserve_id get_pipe_{num,max}_packets enqueue_{kernel,marker} get_default_queue
        get_kernel_{work_group_size,preferred_work_group_size_multiple}
        get_kernel_{sub_group_count,max_sub_group_size}_for_ndrange ndrange_{1,2,3}D
        {retain,release,create_user,is_valid}_event set_user_event_status
        capture_event_profiling_info
    """,
    "cl_khr_fp16": "convert_halfWIDTHROUND as_halfWIDTH {read,write}_imageh",
    "cl_khr_global_int32_base_atomics": "atom_OLD",
    "cl_khr_global_int32_extended_atomics": "atom_{min,max,and,or,xor}",
    "cl_khr_async_work_group_copy_fence": "async_work_group_copy_fence",
    "cl_khr_extended_async_copies": "async_work_group_copy_{2D2D,3D3D}",
    "cl_khr_extended_bit_ops": "bitfield_{insert,extract_signed,extract_unsigned} bit_reverse",
    "cl_khr_gl_msaa_sharing": "get_image_num_samples",
    "cl_khr_integer_dot_product": """
        dot_acc_sat dot{,_acc_sat}_4x8packed_{uu_uint,ss_int,us_int,su_int}
    """,
    "cl_khr_kernel_clock": "clock_read{,_hilo}_{device,work_group,sub_group}",
    "cl_khr_mipmap_image": "get_image_num_mip_levels",
    "cl_khr_subgroup_ballot": """
        sub_group_{non_uniform_broadcast,broadcast_first,ballot,inverse_ballot}
        sub_group_ballot_{bit_extract,bit_count,inclusive_scan,exclusive_scan,find_lsb,find_msb}
        get_sub_group_{eq,ge,gt,le,lt}_mask
    """,
    "cl_khr_subgroup_clustered_reduce": "sub_group_clustered_reduce_{add,min,max,BITWISE}",
    "cl_khr_subgroup_non_uniform_arithmetic": "sub_group_non_uniform_COLLECT_{add,min,max,BITWISE}",
    "cl_khr_subgroup_non_uniform_vote": "sub_group_elect sub_group_non_uniform_{all,any,all_equal}",
    "cl_khr_subgroup_rotate": "sub_group_{,clustered_}rotate",
    "cl_khr_subgroup_shuffle": "sub_group_shuffle{,_xor}",
    "cl_khr_subgroup_shuffle_relative": "sub_group_shuffle_{up,down}",
    "cl_khr_work_group_uniform_arithmetic": "work_group_COLLECT_BITWISE",
    "cl_intel_subgroups": """
        intel_sub_group_shuffle{,_up,_down,_xor} intel_sub_group_block_{read,write}{,2,4,8}
    """,
    "cl_intel_subgroups_char": "intel_sub_group_block_{read,write}_uc{,2,4,8,16}",
    "cl_intel_subgroups_long": "intel_sub_group_block_{read,write}_ul{,2,4,8}",
    "cl_intel_subgroups_short": """
        intel_sub_group_block_{read,write}_{us,ui}{,2,4,8}
        intel_sub_group_{broadcast,COLLECT_{add,min,max}}
    """,
}


def _expanded(word):
    """As a shell expands braces."""
    if not (inner := re.search(r"\{([^{}]*)\}", word)):
        return {word}
    head, tail = word[: inner.start()], word[inner.end() :]
    return {name for part in inner[1].split(",") for name in _expanded(head + part + tail)}


def _names(text):
    text = re.sub("|".join(_MACROS), lambda macro: _MACROS[macro[0]], text)
    return sorted({name for word in text.split() for name in _expanded(word)})


def _of_opcode(capabilities):
    """Core if it needs no capability, or one that a core feature requires."""
    needed = set(capabilities.split())
    features = [x for x, names in REQUIRED.items() if needed & set(names.split())]
    if not needed or any(not x.startswith("cl_") for x in features):
        return CORE
    return features[0] if features else " or ".join(sorted(needed))


BUILT_INS = {name: provider for provider, text in _BUILT_INS.items() for name in _names(text)}
CALLS = {
    name: CORE if provider.startswith("opencl_") else provider
    for name, (provider, _, _) in facts.COMMANDS.items()
}
EXTENSIONS = dict.fromkeys(facts.EXTENSIONS.split(), "")
OPCODES = {name: _of_opcode(row[2]) for name, row in INSTRUCTIONS.items()}
# These need an image that is sampled or of a known format, which the environment has none of.
del OPCODES["OpImageFetch"], OPCODES["OpImageTexelPointer"]
OPCODES["OpImageQuerySamples"] = "cl_khr_gl_msaa_sharing"
OPCODES |= {STD_PREFIX + name: CORE for name in STD}
