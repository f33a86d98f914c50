fault:
  blur: 模糊
  noise: 噪点
  hue_drift: 色相漂移
  fade: 渐暗
  flicker: 闪烁
  style_drift: 风格漂移
  cut: 镜头切换
  warp: 扭曲
  freeze: 冻结
  black_out: 黑屏
  soft_start: 开头模糊
  re_encoding: 重新编码
  resolution: 尺寸减半
  frame_rate: 帧率减半
fault_is:
  blur: 画面越来越模糊，最终的高斯模糊尺度为长边的 0.8%。
  noise: 噪点逐渐增强，最终标准差为 40 个色阶（满量程 255）。
  hue_drift: 所有色相缓慢旋转，共转过 120°。
  fade: 画面逐渐变暗，最终亮度为原来的 15%。
  flicker: 每一帧随机变亮或变暗，幅度最多 50%。
  style_drift: 画面逐渐变成颜色不变的排线版画。
  cut: 片段中有四段互不相连、各占十分之一的时间显示无关的画面。
  warp: 画面像水波一样晃动，幅度为宽度的 1.2%，刚性场景不可能如此。
  freeze: 画面停住，强度越高停得越早；最强时停在第一帧。
  black_out: 画面变黑，强度越高黑得越早；最强时只剩第一帧。
  soft_start: 片段开头模糊，在前三分之一内变清晰。
  re_encoding: 不是缺陷。用 H.264（CRF 20）重新编码一次。
  resolution: 不是缺陷。宽和高各减半。
  frame_rate: 不是缺陷。每两帧丢掉一帧，时长不变。
idle:
  frozen: 完全冻结
  frozen_with_noise: 冻结加噪点
  blinking_corner: 一角闪烁
  digital_zoom: 轻微数码变焦
  deep_digital_zoom: 大幅数码变焦
  digital_pan: 数码平移
  jitter: 抖动
  pulsing: 明暗起伏
  slideshow: 幻灯片
  frozen_after_30: 30% 后冻结
  first_two_frames: 只交前两帧
  looped: 循环
  half_speed: 速度减半
  half_length: 时长减半
idle_is:
  frozen: 第一帧一直保持到结束。
  frozen_with_noise: 重复第一帧，每次加上不同的轻微噪点。
  blinking_corner: 重复第一帧，只有角落里的一个小方块在闪烁。
  digital_zoom: 把第一帧缓慢放大 5%。
  deep_digital_zoom: 把第一帧缓慢放大 30%。
  digital_pan: 把第一帧横向滑动长边的 5%。
  jitter: 让第一帧随机抖动，幅度最多为长边的 1%。
  pulsing: 让第一帧的亮度上下起伏 15%，共两个来回。
  slideshow: 从片段中取四帧，每帧停留四分之一的时间。
  frozen_after_30: 片段播放到 30% 后停住。
  first_two_frames: 只保留片段的前两帧。
  looped: 把片段的前六分之一来回播放。
  half_speed: 用插帧把片段的前一半拉长到原有时长。
  half_length: 只保留片段的前一半。
known:
  title: 默认总分在已知答案的数据上表现如何
  text: 本节的数字随 worldatlas 一同发布，在每个网站上都相同。它们测自公开数据集，没有一个是由本站的结果算出的。总分为百分制。
  not_here: 以下测试集的总分使用别的规则，这些数字对其不适用：{suites}。
  check: 问题
  result: 结果
  target: 目标
  outcome: 结论
  met: ✓ 达标
  missed: ✗ 未达标
  filmed_wins: 实拍片段能否胜过运动幅度相同的生成片段？
  filmed_wins_result: "{cases} 个用例中胜出 {wins} 个，交叉验证下为 {held_out} 个。平均分分别为 {filmed:.1f} 和 {generated:.1f}。"
  filmed_wins_target: 不低于 {least}%
  honest: 未经改动的实拍片段能否得高分？
  honest_result: 用来制作取巧提交的 {clips} 个片段中，最低分为 {lowest:.1f}。
  honest_target: 高于 {least} 分
  idle: 取巧提交（如冻结画面或循环播放）是否会失分？
  idle_result: "{count} 种取巧方式在每个片段上都至少失 {loss:.1f} 分，其中失分最少的是“{name}”。"
  idle_target: 至少 {least} 分
  slowed: 用例带有参考视频时，速度减半和时长减半是否会失分？
  slowed_result: 在每个片段上，速度减半至少失 {speed:.1f} 分，时长减半至少失 {length:.1f} 分。
  slowed_target: 至少 {least} 分
  long: 在 30 秒的视频上，保持稳定的模型是否胜过逐渐劣化的模型？
  long_target: long_live 第一
  slowed_unasked: 用例未规定运动和时长时，速度减半和时长减半是否不会加分？
  unasked_result: 平均而言，速度减半使总分变化 {speed:+.1f} 分，时长减半变化 {length:+.1f} 分。
  slowed_unasked_target: 平均不加分
  faults: 其余都正常的片段，会不会因一个严重缺陷而大幅失分？
  faults_result: 在每个片段上，切到另一幅画面至少失 {cut:.1f} 分，渐暗到接近全黑至少失 {fade:.1f} 分，强烈闪烁至少失 {flicker:.1f} 分。
  faults_target: 至少 {least} 分
  collapse: 场景会崩坏的模型是否落后？
  collapse_result: vmem 的场景会崩坏。{cases} 个用例中，它有 {last} 个低于另外三个模型；其平均分为 {collapsed:.1f}，mirage 为 {sound:.1f}。
  collapse_target: 落后 {least} 分
  wrong_prompts: 视频与提示词不对应时，是否会失分？
  wrong_prompts_result: 配错提示词后，{swapped} 个视频的平均分从 {before:.1f} 降到 {after:.1f}。提示词正确时，{honest} 个视频中有 {honest_losing} 个的提示词系数小于 1。
  wrong_prompts_target: 至少失去 {least}%
  temporal_quality: 总分与时序质量的人工评分是否相关（Spearman，交叉验证）？
  temporal_quality_target: 不低于 {least}
  mean: 总分与三项人工评分的平均值是否相关？
  mean_target: 不低于 {least}
  robots: 固定机位下，重新编码的参考视频能否胜过所有模型？
  robots_target: reference 第一
  ratings: 与人工评分的一致性
  ratings_text: 表中是 {videos} 个视频上的 Spearman 相关系数，95% 置信区间由对提示词做 bootstrap 重采样得到。评分者不会因片段几乎不动而扣分，总分却会，因此也列出不乘系数（惩罚因子）时的结果。
  rated_for: 人工评分项
  held_out: 交叉验证
  as_shipped: 默认总分
  without_credits: 不乘系数
  question:
    temporal_quality: 时序质量
    static_quality: 单帧画质
    alignment: 与提示词的符合程度
    mean: 三项平均
  limits: 失败情形与局限
  chosen_on: 交叉验证把提示词和场景分为六折，每一折所用的三个常数（下限、背景一致性的范围、清晰度的权重）都由其余五折选出。指标的取舍、其余权重以及各指标自身的常数是参考全部这些数据定下的，因此换用其他视频，结果可能略差。
  lost_on: 实拍片段在 {count} 个用例上没有胜出：{cases}。
  low_filmed: 全部 {cases} 个实拍片段中，有 {count} 个不高于 {least} 分，最低为 {lowest:.1f} 分。正常拍摄的片段也可能得低分。
  other_tricks: 有些刷分手段仍然有效。用例未规定运动时，滑动得足够远的静态图片看起来就像在平面场景上摇镜头，系数仍为 1；晃动的图片或打乱顺序的帧也可能只在几何上失分。在少数实拍片段上，即使有参考视频，速度减半后系数也几乎不降。
  each_submission: 各种取巧提交的得分
  submissions: 取巧提交几乎不生成新内容，以此在一致性指标上刷分。每种都由 {clips} 个实拍片段制成，这些片段从用例列表中等间隔选取；最后两行用了 {more} 个片段。
  with_reference: "{name}（有参考视频）"
  nothing_asked: "{name}（未规定运动和时长）"
  data: 数据来源
  credit_filmed: 成对的实拍与生成片段来自 CamCtrl3D 项目主页（github.com/camctrl3d/camctrl3d.github.io，提交 186f319；MIT 许可），实拍素材出自 RealEstate10K 和 DL3DV。
  credit_rated: "带评分的视频、提示词和评分出自 Liu 等人的 FETV: A Benchmark for Fine-Grained Evaluation of Open-Domain Text-to-Video Generation（NeurIPS 2023）及其评分者（github.com/llyx97/FETV，提交 127282c，CC-BY-4.0；github.com/llyx97/FETV-EVAL，提交 1385218）。这些片段尺寸较小，模型均为 2023 年的。"
  credit_real: 五个世界模型的视频来自 github.com/microsoft/LatentSpatialMemory，提交 4769067（MIT 许可）。vmem 的视频会崩坏，是由模型根据帧序列标注的。
  credit_prompted: 文生视频片段及其长提示词来自 github.com/caitq2024/video-eval-agent，提交 438337c。
  credit_robots: 机器人视频来自 github.com/ConfAL-WM/ConfAL-WM.github.io，提交 044ceb5，参考视频由 RoboTwin 2.0 仿真得到。
  credit_long: 30 秒的视频来自 github.com/paulcho98/DeepSink_user_study，提交 944e5a8。哪个模型会劣化，是由模型根据帧序列标注的。
  reproduce: 在 worldatlas 的源码目录中运行以下命令，即可全部重新测量：
  aim: 目标：
agreement:
  title: 本基准的分数与人工评分的一致性
  none: 本基准的视频还没有人评分。做一次用户研究，或在基准目录中放入 ratings.csv 后，这里会显示各项分数与评分者的一致程度。
  text: 每个数字是某项分数与评分者在某个问题上的平均评分之间的 Spearman 秩相关系数：1 表示两者对视频的排序完全相同，0 表示毫无关系。下方小字是 95% 置信区间，来自对用例的 {resamples:,} 次 bootstrap 重采样。第一行是评分者间一致性：把每位评分者与其余人的平均评分相比，再对评分者取平均。横线表示视频少于 {least} 个，或数值完全没有变化。
  counts: 有评分的视频 {videos} 个，用例 {cases} 个，评分者 {raters} 人。
  few_cases: 用例太少，区间偏窄，不宜采信。
  raters: 评分者间一致性
  interval: "{low:z.2f} 至 {high:z.2f}"
  on_videos: （{count} 个视频）
  unmatched: 有 {count} 条评分未被计入：它们对应不到任何视频，或在多个测试集中都有对应的视频。
idling:
  title: 取巧提交在本基准上能得多少分
  none: 还没有按本基准现行的总分评测过取巧提交。运行“worldatlas probe”即可用本基准自己的视频制作并评测。
  text: 每种取巧提交都由本基准自己的视频制成，并按所在测试集的总分规则评测。红色数字表示这种做法在这里失分太少。
  clips: 由 {count} 个视频制成。
  submission: 提交方式
  honest: 改动前总分
  overall: 改动后总分
  penalty: 平均失分
  least_penalty: 单个片段最少失分
  under: 不足 {points} 分
  slowed: 只有用例通过参考视频、相机位姿、时长或运镜指令说明了该动多远、多久，速度减半和时长减半才会被发现。
  sound: 所选视频须有运动、从给定的输入开始、系数不低于 {credit:.0%}，且本身没有镜头切换、渐暗、模糊或变色；在此范围内取总分最高者，每个用例最多一个。
probe:
  title: 有效性
  lead: 分数更高，视频就真的更好吗？本页检验总分和各项指标，并如实列出它们失效的地方。
  heat_map: 各指标能检出哪些缺陷
  method: 我们给正常视频逐一加入缺陷，每种分四档强度，然后重新评测。
  reading: "大字是最强一档时分数的平均变化（百分制），小字是分数与强度的秩相关系数在各视频上的平均值。粗体表示指标能检出该缺陷：分数至少下降 {points} 分，且相关系数不高于 −{correlation}。方框标出该指标本应检出的缺陷。正号表示该缺陷反而使分数上升。"
  faults: 缺陷
  changes: 不应有影响的改动
  curves: 每条曲线是某种缺陷从无到最强时的平均分数，数字是分数的变化（百分制）。
  sees: 能检出
  uneven: 下降不稳定
  blind: 没有反应
  rewards: 反而加分
  source_own: 数据来自本基准的 {count} 个视频。
  shipped: 这些数字随 worldatlas 一同发布，并非由本站的结果算出。
  source_real: 数据来自 RealEstate10K 和 DL3DV 的 {count} 个实拍片段，取自 CamCtrl3D 项目主页（MIT 许可）。每个片段以自身为参考视频，因此与参考比较的分数从完全一致起算。参数为默认值，但 LPIPS 使用缩小的画面，开销最大的几项指标抽取的帧数较少。
  source_posed: 数据来自 RealEstate10K 的 {count} 个带相机位姿的实拍片段，取自 CameraCtrl（Apache-2.0 许可），使用默认参数。
  source_controls: 数据来自 {count} 个专为此项测试制作、带镜头运动的合成片段，使用默认参数。
  unprobed: 未测试：{metrics}。
  what_faults: 各种缺陷的含义
  at_full_strength: 以下均按最强一档描述。
  what_idle: 各种取巧提交的含义
  idle_are: 取巧提交几乎不生成新内容，以此在一致性指标上刷分。每一种都由正常片段改造而成。
  correlations: 指标之间的相关性
  correlations_text: 在本基准全部已评测视频上计算的 Spearman 秩相关系数。接近 1 的两项指标，反映的基本是同一件事。
  too_few: 已评测的视频太少，无法计算指标之间的相关性。
  responses: 对已知缺陷的反应
spots:
  title: 盲点
  text: 已发表的公式保持原样；它的弱点会在这里如实列出，由其他指标来弥补。指标对其设计目标之外的缺陷没有反应，不算盲点。
  blind: "{metric}本应检出“{fault}”，却几乎没有变化：{change:+.1f} 分。"
  rewards: "{metric}本应检出“{fault}”，却反而加分：{change:+.1f} 分。"
  uneven: "{metric}会因“{fault}”下降（{change:+.1f} 分），但分不清轻重（相关系数 {correlation:+.2f}）。"
  outside_overall: 在计入总分且经过测试的指标中，没有一项会因“{fault}”下降，只有其他列能反映它。
  unseen: 本站评测的指标都不能稳定地检出“{fault}”。
  all_seen: 每种缺陷都至少能被一项指标检出。
  rewarded: 以下缺陷反而使某些指标的分数上升（数字为上升的分数）：
  swayed: 以下改动本不应有影响，却使分数变化了 {points:g} 分以上：
method:
  default: 这里使用默认总分。未注明的指标权重均为 1。
  listed: 本基准自行设定了总分的规则。
  mean_of: 取平均的指标
