explore:
  needs_script: 本页需要 JavaScript。证据同时以普通文件形式发布，清单见
  nothing: 本站的测试集都没有逐视频证据。
  loading: 正在加载…
  failed: 加载失败。
  video_failed: 有视频加载失败。
  unknown: "本站没有 {name}，已改为显示其他内容。"
  cell: 按分数
  case: 按用例
  model: 按模型
  versus: 两两对比
  views: 视图
  metric: 指标
  version: 版本
  filter: 范围
  all_cases: 全部用例
  tag_value: "{tag}：{value}"
  against: 对比对象
  score: 分数
  out_of_100: 分数（百分制）
  scale: 分数范围为 0 到 100，越高越好。
  definition: “{metric}”的计算方法
  distribution: 各分数段的用例数
  mean: 平均分
  mean_raw: 原始单位下的平均值
  raw_interval: 该单位下的 95% 置信区间
  interval: 95% 置信区间
  seed_spread: 随机种子间的标准差
  scored: 已评测的用例
  status: 状态
  by_score_ascending: 全部用例（最差的在前）
  by_score_descending: 全部用例（最好的在前）
  by_case_ascending: 全部用例（按基准中的顺序）
  by_case_descending: 全部用例（按基准中的倒序）
  no_cases: 这里没有可显示的用例。
  find_case: 查找用例
  more: 再显示 {count} 个
  seed: 随机种子 {seed}
  no_seed: 未标随机种子
  seed_range: "{count} 个随机种子，从 {low} 到 {high}"
  seed_mean: 该用例按各随机种子的平均分 {mean} 计。
  frames: 采样的帧
  hash: 视频 SHA-256
  first_frame: 首帧
  first_verified: 首帧与输入一致。
  first_inconclusive: 首帧未能与输入匹配，但也没有明显不同，因此不扣分。
  first_different: 首帧与输入不一致。
  why: 得分原因
  costliest: 扣分最多的一项：{metric}
  terms: 分数背后的数据
  term: 测量项
  rounded: 这里的数值经过舍入，完整数值见证据文件。
  curve: 曲线
  copy: 复制
  copied: 已复制
  all_results: 该用例的全部结果
  evidence_file: 证据文件
  of_metric: "{what}（{metric}）"
  film_strip: 从头到尾的帧序列
  about: 简介
  organisation: 机构
  description: 说明
  model_id: 数据中的名称
  link: 网站
  paper: 论文
  code: 代码
  released: 发布于 {date}
  shape: 尺寸与长度
  shape_text: "{width}×{height}，{frames} 帧"
  timed: "{shape}，{fps} fps，{seconds} 秒"
  repeating: "{shape}；此前另有 {count} 帧重复给定片段，不计分"
  shape_count: "{shape}（{count} 个视频）"
  rank_range: 考虑偶然性后的名次
  weakest: 表现最弱的用例类别
  slice: 类别
  cases: 用例数
  from_overall: 与其总分之差
  problems: 失败与扣分
  problem: 问题及示例
  videos: 视频数
  no_problems: 没有缺失或评测失败的视频，也没有视频被扣分。
  worst: 最差的视频
  every_metric: 各项指标
  difference: 差值
  won_lost: 胜–负用例数
  widest: 差距最大的用例
  alone: 没有其他模型可供对比。
  breakdown: 总分构成：各部分的平均分，再乘以小于 1 的系数
  part_breakdown: 这一部分的构成
  weight: 权重
  arithmetic_part: 每个部分是其中适用于该视频的各指标的加权平均。
  geometric_part: 每个部分是其中适用于该视频的各指标的加权几何平均；总分取各部分的几何平均。
  rescaled: 求平均之前，各分数先从其范围（未注明时为 0 至 100）线性映射到 {floor:g} 至 100，超出的部分截断。
  part_scale: 这是总分的一个组成部分（扣分之前），只统计它适用的用例。
  no_part: 这一部分不适用于该视频
  lead: 每个数字背后的视频。用例是交给所有模型的同一项任务，例如一条提示词或一张输入图像。
  control: 按对照
  prompt: 提示词：
paired:
  ahead: "{metric}：{one} 领先于 {other}，差距不是偶然。"
  behind: "{metric}：{other} 领先于 {one}，差距不是偶然。"
  tied: "{metric}：{one} 与 {other} 的差距可能出于偶然。"
  tied_in_ranking: "{metric}：{one} 与 {other} 的差距可能出于偶然。"
  tied_in_ranking_note: 这是排行榜所用的检验；它考虑了同时比较多个模型的影响，因此比置信区间更严格。
  too_few: "{metric}：{one} 与 {other} 的共同用例太少，无法判断差距是否出于偶然。"
  incomparable: "{metric}：{one} 与 {other} 由指标的不同修订版评测，因此不作比较。"
  nothing_shared: "{metric}：没有任何用例同时具备 {one} 和 {other} 的分数。"
  shared: 只比较双方都有分数的用例，即 {cases} 个中的 {shared} 个。
  interval: 差值的 95% 置信区间
  from_to: "{low} 至 {high}"
  cases: 共同用例 {count} 个
  bold: 粗体表示领先不是偶然。
  scale: 均为百分制分数，越高越好；排行榜上以 dB 等单位显示的指标也不例外。
command:
  heading: 复算
  here: 在存放视频的基准目录中运行以下命令。存放在该目录之外的文件只显示文件名，需要补上路径。
  elsewhere: 该视频不在 outputs/ 中，因此只公开文件名。请在基准目录中运行以下命令，并把文件名换成视频的实际路径。
  reported: 该视频由其作者评测。请把作者的视频放到命令中的路径下，再在基准目录中运行。
  no_file: 证据中没有记录该视频的文件名，因此不提供命令。
  earlier: 该分数出自旧版指标，现行版本会算出不同的结果，因此不提供命令。
  prints_part: "使用 worldatlas {release} 时，命令在“part: {part}”一行输出 {printed}，即百分制的 {shown}。"
  prints: 使用 worldatlas {release} 时，命令输出 {printed}，即百分制的 {shown}。
preview:
  vetoed: 没有预览：维护者选择不展示此内容。
  away: 没有预览：构建网站时该文件不在本地，或无法转换。
  budget: 没有预览：本站留给预览的空间已用完。
why:
  and: ；
  no_score: 没有分数：{reason}
  no_score_on: "{metrics}没有分数：{reason}"
  no_part: 没有分数：总分所含的指标都不适用于该视频
  unplayable: 无法播放：{reason}
  zeroed: 总分计 0：{reason}
  reduced: 总分被扣减：{reason}
  copy: 与 {other} 的文件完全相同
  reference: 是参考视频的副本
  not_applicable: 本指标不适用于该用例
  too_brief: 本指标只适用于不短于 {seconds} 秒的视频
  void: 本指标在此不适用：{verdict}
  no_video: 模型没有该用例的视频
  too_few_seeds: 模型在该用例上的随机种子数少于测试集的要求
  unscored: 该视频尚未评测此项
  weights: 无法获取或读取本指标所用的网络
  other_prompt: 作者评测时所用的提示词后来被修改过
  undecodable: 视频无法读取
  truncated: 视频文件不完整
  too_short: 视频不足 2 帧
  too_large: 视频超出大小限制
  unpaired: 视频的帧无法与参考视频的帧配对
  case_file: 用例自身的某个文件无法使用
  timeout: 评测超时
  crash: 评测进程崩溃
  changed: 文件在评测过程中发生了变化
  error: 评测因错误而中止
explanation:
  verdict: 判定：{verdict}。
  worst: "{term}在 {at}处最差：{value}。"
  bound: 达到 {value} 计 0 分
  at_second: "{second} 秒"
  at_frame: 第 {frame} 帧
  seek: 跳到视频的这一时刻
  and: 、
  then: ，然后
  or: 或
  key_forward: 前进
  key_back: 后退
  key_left: 左移
  key_right: 右移
  key_camera_l: 向左看
  key_camera_r: 向右看
  key_camera_up: 向上看
  key_camera_down: 向下看
axis:
  frame: 帧
  share: 在视频中的位置
  second: 秒
  seconds_away: 离开的秒数
chart:
  higher_is_better: ↑ 越高越好
  lower_is_better: ↓ 越低越好
  keys: 要求的按键与测得的按键
  seen: 测得
  camera_lost: 跟丢
  held: "{whose}：{name}，{from} 秒至 {to} 秒"
  from_above: 镜头轨迹（俯视）
  asked: 要求
  measured: 测得
  start: 起点
  forwards: ↑ 前
  right: 右 →
